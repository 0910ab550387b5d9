// Measures the work from a key press to the updated result: the editor, the engine, drawing and layout.

import { dist, launch, playground, serve } from "./site.ts";

const PRESSES = 60;
const block = (n) => `zone${n}.example {\n    errors\n    cache 30\n    proxy . 192.0.2.${n % 250}\n}\n`;

const [browser, site] = await Promise.all([launch(), serve(dist)]);
for (const [lines, budget] of [
  [200, 16],
  [5000, 100],
]) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const app = playground(page, page);
  await app.visit(site.url);
  await app.paste(`#\n${Array.from({ length: lines / 5 }, (_, n) => block(n)).join("")}`);
  await app.says(`with ${lines / 5} changes`);
  await app.editor.press("ControlOrMeta+Home");
  await app.editor.press("End");

  // The main thread's own processor time, which other programs on the machine do not add to.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find((metric) => metric.name === "TaskDuration").value * 1000;
  };
  const times = [];
  for (let press = 0; press < PRESSES; press++) {
    const before = await busy();
    await page.keyboard.press("x");
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    times.push((await busy()) - before);
  }
  await app.diff.getByText(`#${"x".repeat(PRESSES)}`).waitFor();
  times.sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.95].map((share) => times[Math.floor(share * PRESSES)].toFixed(1));
  console.log(`key press, ${lines} lines: median ${median} ms, 95th percentile ${slow} ms (budget ${budget} ms)`);
  await page.close();
}
await browser.close();
