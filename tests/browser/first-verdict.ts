// Measures the time from opening the page, with nothing cached, to its first verdict.

import { dist, launch, serve } from "./site.ts";

const VISITS = 9;
const BUDGET_MS = 1200;
const MEGABITS_PER_SECOND = 10;
const LATENCY_MS = 40;

const [browser, site] = await Promise.all([launch(), serve(dist, { gzip: true })]);
const times: number[] = [];
for (let visit = 0; visit < VISITS; visit++) times.push(await timeToVerdict());
await browser.close();

times.sort((a, b) => a - b);
const [fastest, median, slowest] = [0, Math.floor(VISITS / 2), -1].map((index) => times.at(index)?.toFixed(0));
console.log(`first verdict at ${MEGABITS_PER_SECOND} Mbit/s (budget ${BUDGET_MS} ms)`);
console.log(`  median ${median} ms, from ${fastest} to ${slowest} ms`);

async function timeToVerdict(): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const session = await page.context().newCDPSession(page);
  const bytesPerSecond = (MEGABITS_PER_SECOND * 1e6) / 8;
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: LATENCY_MS,
    downloadThroughput: bytesPerSecond,
    uploadThroughput: bytesPerSecond,
  });
  await page.goto(site.url, { waitUntil: "commit" });
  // This is asked at every frame, and the page's clock starts with the navigation.
  const shown = await page.waitForFunction(() => document.querySelector('[aria-label="Verdict"]') && performance.now());
  const time = Number(await shown.jsonValue());
  await page.close();
  return time;
}
