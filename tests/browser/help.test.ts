// Help while typing.

import assert from "node:assert/strict";
import { suite } from "./site.ts";

const test = suite();
const offered = async (page) => {
  await page.locator(".cm-tooltip-autocomplete").waitFor();
  return page.locator(".cm-completionLabel").allTextContents();
};

test("plugins, options and keywords of the target are completed, inside YAML too", async ({ app, page }) => {
  await app.pick("1.3.1", "1.6.7");
  await app.paste("kind: ConfigMap\ndata:\n  Corefile: |\n    . {\n      errors");
  await page.keyboard.press("Enter");
  await page.keyboard.type("pro");
  assert.deepEqual(
    (await offered(page)).filter((word) => word.startsWith("pro")),
    ["prometheus"],
  );
  await page.getByRole("option", { name: "prometheus" }).click();
  await page.keyboard.type("\nforward . 192.0.2.1 {\n  max");
  await page.getByRole("option", { name: "max_fails" }).waitFor();
  assert.deepEqual(await offered(page), ["max_fails"]);
  await page.keyboard.type("_fails 2\npolicy ");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: "sequential" }).click();
  assert.match(await app.text(), /errors\n {6}prometheus\n.*\n {8}max_fails 2\n {8}policy sequential$/);
});

test("an offer does not take Enter until it is picked, and says what the word does", async ({ app, page }) => {
  await app.paste(". {\nerrors");
  await page.keyboard.type("\nlog");
  await offered(page);
  await page.keyboard.type("\nreloa");
  await page.getByRole("option", { name: "reload" }).waitFor();
  // CodeMirror ignores keys for a moment after the list opens.
  await page.waitForTimeout(200);
  await page.keyboard.press("ArrowDown");
  await page.locator(".cm-completionInfo").filter({ hasText: "reload [INTERVAL" }).waitFor();
  await page.keyboard.press("Enter");
  assert.equal(await app.text(), ". {\nerrors\nlog\nreload");
});

test("hover says what an option does, its form and its releases, and links upstream", async ({ app, page }) => {
  await app.pick("1.11.3", "1.6.2");
  await app.paste(". {\n    forward . 192.0.2.1 {\n        max_concurrent 9\n    }\n}\n");
  await app.editor.getByText("max_concurrent").hover();
  const help = page.locator(".help");
  assert.match(
    await help.textContent(),
    /queries.*max_concurrent MAX.*1\.6\.8 and later.*The target, 1\.6\.2, lacks it/,
  );
  assert.equal(await help.getByRole("link").getAttribute("href"), "https://coredns.io/plugins/forward/");
});

test("a finding's underline explains it, and switches its fix", async ({ app, page }) => {
  await app.paste(". {\n    proxy . 192.0.2.1\n}\n");
  for (const [action, verdict] of [
    ["Leave the fix out", "Will not start"],
    ["Apply the fix", "with 1 change"],
  ]) {
    await page.mouse.move(0, 0);
    await page.locator(".cm-tooltip").waitFor({ state: "detached" });
    await page.locator(".cm-lintRange").filter({ hasText: "proxy" }).hover();
    await page
      .locator(".cm-diagnostic")
      .filter({ hasText: "was removed" })
      .getByRole("button", { name: action })
      .click();
    await app.says(verdict);
  }
});
