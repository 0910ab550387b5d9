// Measures the work from a key press to the updated result: the editor, completion, the engine, drawing and layout.
// A name is on trial meanwhile.

import { dist, launch, OLD_CLUSTER, playground, serve } from "./site.ts";

const PRESSES = 60;
const block = (n) => `zone${n}.example {\n    errors\n    cache 30\n    proxy . 192.0.2.${n % 250}\n}\n`;

const [browser, site] = await Promise.all([launch(), serve(dist)]);
for (const [lines, budget] of [
  [200, 16],
  [5000, 50],
]) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const app = playground(page, page);
  await app.visit(site.url + OLD_CLUSTER);
  await app.paste(`#\n${Array.from({ length: lines / 5 }, (_, n) => block(n)).join("")}`);
  await app.says(`with ${lines / 5} changes`);
  await app.button(/^Try a name/).click();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("www.zone0.example");
  await page.getByText("the same way").waitFor();
  await app.editor.press("ControlOrMeta+Home");
  await app.editor.press("End");

  // The main thread's own processor time, so that waiting for a core is not counted.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const sum = (...names) =>
      metrics.reduce((ms, { name, value }) => ms + (names.includes(name) ? value * 1000 : 0), 0);
    return [sum("ScriptDuration", "RecalcStyleDuration", "LayoutDuration"), sum("TaskDuration")];
  };
  const samples = [];
  for (let press = 0; press < PRESSES; press++) {
    const before = await busy();
    await page.keyboard.press("x");
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    samples.push((await busy()).map((after, index) => after - before[index]));
  }
  await app.diff.getByText(`#${"x".repeat(PRESSES)}`).waitFor();
  console.log(`key press, ${lines} lines (budget ${budget} ms)`);
  for (const [index, what] of ["script and layout", "the whole main thread, with painting"].entries()) {
    const times = samples.map((sample) => sample[index]).sort((a, b) => a - b);
    const [median, slow] = [0.5, 0.95].map((share) => times[Math.floor(share * PRESSES)].toFixed(1));
    console.log(`  ${what}: median ${median} ms, 95th percentile ${slow} ms`);
  }
  await page.close();
}
await browser.close();
