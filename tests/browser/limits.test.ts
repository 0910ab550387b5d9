// Input at and past each limit gets an answer, and leaves the page working with the user's text.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { suite } from "./site.ts";

const test = suite();
const repeat = (times, line) => Array.from({ length: times }, (_, index) => line(index)).join("");
const doubling = repeat(40, (level) => `(s${level + 1}) {\nimport s${level}\nimport s${level}\n}\n`);
const aliases = repeat(30, (level) => `  a${level + 1}: &a${level + 1} [*a${level}, *a${level}]\n`);

const cases = [
  ["more than 10 MiB", `# ${"x".repeat(77)}\n`.repeat(132_000), /limit of 10 MiB/],
  [
    "just under 10 MiB",
    repeat(130_000, (n) => `zone${n}.example {\n    proxy . 192.0.2.1 # ${"x".repeat(28)}\n}\n`),
    /Starts on/,
  ],
  ["deep nesting", `. {\n${"a {\n".repeat(100_000)}`, /64/],
  [
    "imports that double at each level",
    `(s0) {\nerrors\n}\n${doubling}. {\nimport s40\n}\n`,
    /limit of 100,?000 directives/,
  ],
  [
    "YAML aliases that double",
    `kind: ConfigMap\nx:\n  a0: &a0 x\n${aliases}data:\n  Corefile: |\n    . {\n      errors\n    }\n`,
    /Starts on|alias/,
  ],
  ["one huge line", `. {\n    proxy . 192.0.2.1 # ${"word ".repeat(1_000_000)}\n}\n`, /Starts on/],
  ["one huge word", `. {\n    ${"w".repeat(2_000_000)}\n}\n`, /Will not start|Cannot tell/],
  ["50,000 errors", repeat(50_000, (n) => `zone${n}.example {\n    erorrs\n}\n`), /50000 problems/],
];

async function stillWorks(app) {
  await app.paste(". {\n    proxy . 192.0.2.1\n}\n");
  await app.says("with 1 change");
}

for (const [name, text, answer] of cases) {
  test(name, async ({ app, page }) => {
    await app.paste(text);
    await app.says(answer);
    assert.ok((await page.locator("main *").count()) < 5000, "only a page of the result is drawn");
    assert.ok((await app.text()) === text, "the editor holds the text");
    await stillWorks(app);
  });
}

test("a link that inflates to 500 MiB", async ({ app, page, site }) => {
  await app.paste("# mine\n");
  await page.goto(`${site.url}#v=1&data=${deflateSync(Buffer.alloc(500 << 20)).toString("base64url")}`);
  await page.getByRole("alert").filter({ hasText: "limit of 10 MiB" }).waitFor();
  assert.equal(await app.text(), "# mine\n");
  await stillWorks(app);
});

test("a file of more than 10 MiB", async ({ app, page }) => {
  await app.paste("# mine\n");
  await page
    .getByLabel("Open files")
    .setInputFiles({ name: "big", mimeType: "text/plain", buffer: Buffer.alloc(11 << 20, "#") });
  await page.getByRole("alert").filter({ hasText: "limit of 10 MiB" }).waitFor();
  assert.equal(await app.text(), "# mine\n");
  await stillWorks(app);
});

test("long lists are paged, and a finding on a later page can still be reached", async ({ app, page }) => {
  await app.paste(repeat(300, (n) => `zone${n}.example {\n    proxy . 192.0.2.1\n}\n`));
  const findings = page.getByRole("region", { name: "Findings" }).locator(".paged:has(.finding)");
  for (let turn = 0; turn < 3; turn++) await findings.getByRole("button", { name: "Next" }).first().click();
  await app.finding("Line 227").getByRole("button", { name: "Show change" }).click();
  await app.diff.getByText("zone75.example").waitFor();
});
