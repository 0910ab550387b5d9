// The editor's keys, beyond plain typing.

import assert from "node:assert/strict";
import { suite } from "./site.ts";

const test = suite();

test("F8 and Shift+F8 go through the findings", async ({ app, page }) => {
  await app.paste(".:53 {\n    erorrs\n    lgo\n}\n");
  await app.finding("lgo").waitFor();
  // From the second line, which is past any note on the block as a whole.
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "F8", "F8", "Shift+F8"]) await app.editor.press(key);
  await page.keyboard.insertText("errors");
  assert.equal(await app.text(), ".:53 {\n    errors\n    lgo\n}\n");
});

test("Tab and Shift+Tab leave the editor and its text", async ({ app }) => {
  const text = await app.text();
  for (const key of ["Tab", "Shift+Tab"]) {
    await app.editor.press(key);
    assert.equal(await app.editor.evaluate((editor) => editor.matches(":focus")), false);
  }
  assert.equal(await app.text(), text);
});

test("Delete and Backspace take a CRLF whole", async ({ app }) => {
  await app.paste("# a\r\n# b\r\n# c\r\n");
  for (const key of ["ControlOrMeta+Home", "End", "Delete", "ControlOrMeta+End", "Backspace"]) {
    await app.editor.press(key);
  }
  assert.equal(await app.text(), "# a# b\r\n# c");
});
