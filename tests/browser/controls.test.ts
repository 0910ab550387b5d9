// Buttons, lists and folds stay where the user expects them.

import assert from "node:assert/strict";
import { fixture, suite } from "./site.ts";

const test = suite();
const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));

test("Download stays in place when Copy changes its label", async ({ app }) => {
  await app.paste(". {\n    erorrs\n}\n");
  const before = await app.button("Download").boundingBox();
  await app.copied(app.button(/^Copy anyway/));
  assert.deepEqual(await app.button("Download").boundingBox(), before);
  assert.equal(await app.output(), ". {\n    erorrs\n}\n");
});

test("no key on the closed list of examples replaces the file", async ({ app, page }) => {
  await app.paste("# mine\n");
  for (const key of ["ArrowDown", "End", "r"]) {
    await page.getByLabel("Load an example").press(key);
    await page.keyboard.press("Escape");
  }
  assert.equal(await app.text(), "# mine\n");
});

test("a switch keeps the keyboard when the findings around it change", async ({ app }) => {
  await app.paste(
    ". {\n    proxy . 192.0.2.1 {\n        policy least_conn\n        protocol dns force_tcp\n    }\n    kubernetes\n}\n",
  );
  const control = app.finding(/proxy was removed/).getByRole("switch");
  for (const isOn of [false, true]) {
    await control.press("Space");
    assert.deepEqual([await control.isChecked(), await hasFocus(control)], [isOn, true]);
  }
});

test("Tab in a picker takes the marked release", async ({ app }) => {
  await app.picker("To").fill("1.9.");
  for (const key of ["ArrowDown", "ArrowDown", "Tab"]) await app.picker("To").press(key);
  assert.deepEqual([await app.picker("To").inputValue(), await hasFocus(app.picker("To"))], ["1.9.3", false]);
});

test("a note that a click in the editor opened can be folded", async ({ app, page }) => {
  await app.paste(fixture("kubernetes-1.31.Corefile"));
  await app.pick("1.11.3", "1.15.0");
  await page.locator(".cm-lintRange").filter({ hasText: "cache" }).first().click();
  const note = page.locator(".finding[aria-current=true]");
  await note.getByRole("link", { name: "Source" }).waitFor();
  await note.locator("summary").click();
  assert.equal(await note.getByRole("link", { name: "Source" }).isVisible(), false);
});

test("Next shows the top of the next page", async ({ app, page }) => {
  await app.paste(Array.from({ length: 60 }, (_, n) => `zone${n}.example {\n    proxy . 192.0.2.1\n}\n`).join(""));
  await page.locator(".paged:has(.finding)").getByRole("button", { name: "Next" }).click();
  const first = await app.finding("Line 77").elementHandle();
  await page.waitForFunction((finding) => Math.abs(finding.getBoundingClientRect().top) < 100, first);
});

test("with no changes there is no patch to copy", async ({ app, page }) => {
  await app.paste(". {\n    whoami\n}\n");
  await app.button("Export").click();
  await page.getByText("there is no patch").waitFor();
  assert.equal(await app.button("Copy the patch").count(), 0);
});

test("the strip's labels of neighbouring releases point away from each other", async ({ app, page }) => {
  for (const [from, to, left, right] of [
    ["1.9.2", "1.9.3", "from", "to"],
    ["1.9.3", "1.9.2", "to", "from"],
  ]) {
    await app.pick(from, to);
    const label = (name) =>
      page.locator(`.columns > .${name}`).evaluate((cell) => {
        const { left, width } = getComputedStyle(cell, "::before");
        const start = cell.getBoundingClientRect().left + Number.parseFloat(left);
        return { start, end: start + Number.parseFloat(width) };
      });
    assert.ok((await label(left)).end <= (await label(right)).start + 0.5);
  }
});

test("the styles have the forms that Safari needs", async ({ page }) => {
  const script = await page.evaluate(async () => {
    const { name } = performance.getEntriesByType("resource").find(({ name }) => /app-.*\.js$/.test(name));
    return (await fetch(name)).text();
  });
  assert.match(script, /text-decoration-line:underline;text-decoration-style:wavy/);
  assert.match(script, /-webkit-user-select:none/);
});
