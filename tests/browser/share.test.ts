// Taking the result away, and keeping the work.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fixture, root, suite } from "./site.ts";

const test = suite();
const kubeadm = fixture("kubernetes-1.13.Corefile");

test("the patch applies, and the Markdown report holds verdict, image and diff", async ({ app }) => {
  const text = kubeadm.replaceAll("\n", "\r\n").trimEnd();
  await app.paste(text);
  await app.button("Export").click();
  const cwd = mkdtempSync(join(tmpdir(), "corefile-patch-"));
  writeFileSync(join(cwd, "Corefile"), text);
  execFileSync("git", ["apply", "--whitespace=nowarn"], {
    cwd,
    input: (await app.download("Download the patch")).bytes,
  });
  assert.equal(readFileSync(join(cwd, "Corefile"), "utf8"), await app.output());
  rmSync(cwd, { recursive: true });

  const report = await app.copied(app.button("Copy the Markdown report"));
  assert.match(report, /^# CoreDNS 1\.2\.6 to .*Starts on.*registry\.k8s\.io.*## Changes.*```diff/s);
});

test("a refused copy is not reported as done", async ({ app, page }) => {
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
    document.execCommand = () => false;
  });
  await app.button("Copy the migrated file").click();
  await app.button(/^Copy failed/).waitFor();
});

test("a link is made on request, and brings back text, releases and choices", async ({ app, page, site }) => {
  await app.paste(kubeadm);
  await app.pick("1.3.1", "1.11.3");
  await app
    .finding(/^Applied.*ready/)
    .getByRole("switch")
    .click();
  const output = await app.output();
  assert.equal(page.url(), site.url);
  await app.button("Share").click();
  const link = await app.copied(app.button("Copy the link"));
  assert.ok(link.startsWith(`${site.url}#v=1&from=1.3.1&to=1.11.3&data=`), link);

  await app.button("Clear").click();
  await page.goto("about:blank");
  await app.visit(link);
  assert.deepEqual([await app.text(), await app.output()], [kubeadm, output]);
});

test("a link can leave secrets out", async ({ app, page }) => {
  const text = "example.org {\n    tsig {\n        secret key.example. bWFkZSB1cA==\n    }\n}\n";
  await app.paste(text);
  await app.button("Share").click();
  await page.getByRole("alert").filter({ hasText: "1 value looks like a secret" }).waitFor();
  const link = await page.getByLabel("Share link").inputValue();
  assert.equal(await app.text(), text);
  await page.goto(link);
  await app.editor.filter({ hasText: "REDACTED" }).waitFor();
  assert.equal(await app.text(), text.replace("bWFkZSB1cA==", "REDACTED"));
});

test("the stored link opens, and a damaged one gets a message", async ({ app, page, site }) => {
  const stored = readFileSync(join(root, "web/tests/stored-link.txt"), "utf8").trim();
  await page.goto(`${site.url}#${stored}`);
  await app.says("Starts on CoreDNS 1.11.3");
  await page.goto(`${site.url}#${stored.slice(0, -9)}`);
  await page.getByRole("alert").filter({ hasText: "damaged" }).waitFor();
  assert.match(await app.text(), /büro 🏢/);
});

test("a reload keeps the work in its tab alone", async ({ app, page, site, context }) => {
  await app.visit(`${site.url}?to=1.8.4`);
  await app.paste(kubeadm);
  await app.pick("1.3.1", "1.9.3");
  await page.reload();
  await app.says("on CoreDNS 1.9.3");
  assert.equal(await app.text(), kubeadm);

  const other = await context.newPage();
  await other.goto(site.url);
  assert.doesNotMatch(await other.getByRole("textbox").textContent(), /platform team/);
});
