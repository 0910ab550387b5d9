// Choosing releases, and what the page says of images, clusters and history.

import assert from "node:assert/strict";
import { fixture, suite } from "./site.ts";

const test = suite();

test("a picker searches, and shows dates, Kubernetes versions and releases to avoid", async ({ app, page }) => {
  await app.picker("To").click();
  assert.ok((await page.getByRole("option", { name: /Avoid: / }).count()) > 0);
  await app.picker("To").fill("1.11.");
  const options = await page.getByRole("listbox").getByRole("option").allTextContents();
  assert.ok(options.length > 1 && options.every((option) => /^1\.11\.\d+ 20\d\d-/.test(option)), String(options));
  await page.getByRole("option", { name: /^1\.11\.1 .*Kubernetes 1\.29/ }).click();
  await app.says("on CoreDNS 1.11.1");
});

test("a picker takes an image reference, and the two swap for a downgrade", async ({ app }) => {
  await app.pick("mirror.example.com:5000/dns/coredns:v1.8.4", "1.11.3");
  await app.says("mirror.example.com:5000/dns/coredns:v1.11.3");
  await app.paste(".:53 {\n    forward . 192.0.2.1 {\n        max_concurrent 9\n    }\n}\n");
  await app.pick("1.6.2", "1.11.3");
  await app.button("Swap the releases").click();
  await app.says("on CoreDNS 1.6.2 with 1 change");
  assert.equal(await app.picker("From").inputValue(), "1.11.3");
});

test("the query preselects the releases", async ({ app, site }) => {
  await app.visit(`${site.url}?from=1.6.2&to=v1.8.7-eksbuild.21`);
  await app.says("on CoreDNS 1.8.7");
  assert.equal(await app.picker("From").inputValue(), "1.6.2");
});

test(
  "a pasted manifest's image gives the source release",
  async ({ app }) => {
    await app.paste(fixture("manifest.yaml"));
    assert.equal(await app.picker("From").getAttribute("placeholder"), "1.6.2, from the document");
    assert.equal((await app.download()).name, "coredns.yaml");
  },
  { visit: "?" },
);

test("the strip shows where each file starts, and picks the target", async ({ app, page }) => {
  await page.getByLabel("Load an example").selectOption("Old kubeadm cluster");
  const strip = page.getByRole("slider", { name: "Target release" });
  await strip.getByTitle("1.15.0: your file fails, the migrated file starts").waitFor();
  await strip.getByTitle(/^1\.3\.1: your file starts/).click();
  await app.says("on CoreDNS 1.3.1");
  await strip.press("ArrowRight");
  await app.says("on CoreDNS 1.4.0");
});

test("what changed between two releases needs no Corefile", async ({ app, page }) => {
  await app.button("Clear").click();
  await app.button(/^What changed/).click();
  await page.getByLabel("Filter by plugin").fill("forward");
  await page.locator(".history li").filter({ hasText: "max_concurrent" }).first().waitFor();
  assert.equal(await page.locator(".history summary").count(), 1);
});

test("a ConfigMap, an image and two Kubernetes versions give a preflight and a runbook", async ({ app, page }) => {
  await app.paste(
    fixture("manifest.yaml")
      .split("---")[0]
      .replace(/ *upstream\n/, ""),
  );
  await app.button(/^Cluster upgrade/).click();
  await page.getByLabel("The image you run today").fill("mirror.example.com/coredns/coredns:v1.10.1");
  await app.button("Pick by Kubernetes version").click();
  await page.getByLabel("From Kubernetes").selectOption("1.28");
  await page.getByLabel("To Kubernetes").selectOption("1.29");
  await app.says("mirror.example.com/coredns/coredns:v1.11.1");

  const preflight = await page.getByRole("list", { name: "Preflight checks" }).textContent();
  assert.match(preflight, /PassesCoreDNSUnsupportedPlugins.*PassesCoreDNSMigration/);
  const runbook = await page.getByRole("list", { name: "Runbook" }).textContent();
  assert.match(runbook, /kubectl.*mirror\.example\.com\/coredns\/coredns:v1\.11\.1.*rollout/s);
  assert.match(await app.copied(app.button(/^Copy as Markdown/)), /^# .*```.*kubectl/s);
});

test("the image panel names the fault in a reference", async ({ app, page }) => {
  await app.button(/^Image/).click();
  await page.getByText("coredns/coredns:1.15.0").first().waitFor();
  await page.getByLabel("The image you run today").fill("registry.k8s.io/coredns/coredns:1.11.1");
  await page
    .locator(".remarks li")
    .filter({ hasText: /^Error.*v1\.11\.1/ })
    .waitFor();
});

test("smaller changes and advisories wait under their own headings", async ({ app, page, site }) => {
  await app.visit(`${site.url}?from=1.11.3&to=1.15.0`);
  await app.paste(". {\n    loop\n    whoami\n}\n");
  await app.says("as it is");
  assert.equal(await page.locator(".cm-lintRange").count(), 0);
  await app
    .button(/^Smaller changes/)
    .first()
    .click();
  await app.finding("CPU limit").waitFor();
  await app.finding(/Fixed, high.*CVE-2026-26018.*This file uses what the flaw needs/).waitFor();
  assert.equal(await app.finding("CVE-2025-47950").count(), 0);
  await app.button(/^Other advisories/).click();
  await app.finding(/CVE-2025-47950.*does not use/).waitFor();
});
