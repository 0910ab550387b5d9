// How the site arrives: its size, its loading and failure states, and its life offline.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dist, serve, suite } from "./site.ts";

const test = suite();
const BUDGET_BYTES = 750_000;
const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test(
  "the first visit fits its budget, with the offline copy",
  async ({ app, page }) => {
    const site = await serve(dist, { gzip: true });
    await app.visit(site.url);
    await installed(page);
    const bytes = site.sent.reduce((sum, file) => sum + file.bytes, 0);
    console.log(`first visit: ${bytes} bytes gzipped, of ${BUDGET_BYTES}`);
    assert.ok(site.sent.some((file) => file.path.endsWith(".wasm")));
    assert.ok(bytes <= BUDGET_BYTES, JSON.stringify(site.sent));
  },
  { visit: false },
);

const fetchedLater = (site) => site.sent.some((file) => file.path.startsWith("assets/later-"));

test(
  "migrating a pasted Corefile needs nothing beyond the first visit, and a runbook needs the rest",
  async ({ app, page }) => {
    const site = await serve(dist);
    await app.visit(site.url);
    await app.paste(". {\n    proxy . 192.0.2.1\n}\n");
    await app.pick("1.3.1", "1.11.3");
    await app.output();
    assert.ok(!fetchedLater(site));
    await app.button(/^Cluster upgrade/).click();
    await page.getByRole("list", { name: "Runbook" }).waitFor();
    assert.ok(fetchedLater(site));
  },
  { visit: false },
);

test(
  "a part whose code could not be had says so, and can be tried again",
  async ({ app, page, site }) => {
    await page.route("**/later-*.wasm", (route) => route.abort(), { times: 1 });
    await app.visit(site.url);
    await app.button(/^Cluster upgrade/).click();
    await page.getByRole("alert").filter({ hasText: "could not be loaded" }).waitFor();
    await app.button("Try again").click();
    await page.getByRole("list", { name: "Runbook" }).waitFor();
  },
  { visit: false, serviceWorkers: "block" },
);

test(
  "after a second visit the runbook works offline",
  async ({ app, page }) => {
    const site = await serve(dist);
    await app.visit(site.url);
    await installed(page);
    await Promise.all([page.waitForResponse("**/later-*.wasm"), page.reload()]);
    site.close();
    await app.visit(site.url);
    await app.button(/^Cluster upgrade/).click();
    await page.getByRole("list", { name: "Runbook" }).waitFor();
  },
  { visit: false },
);

test(
  "the module is compiled while it arrives",
  async ({ app, page, site }) => {
    // Without these, streaming is the only way left.
    await page.addInitScript("delete WebAssembly.instantiate; delete WebAssembly.compile;");
    await app.visit(site.url);
    await app.says("Starts on CoreDNS");
  },
  { visit: false },
);

test(
  "it works on a host that does not know the media type of wasm",
  async ({ app, page, site }) => {
    await page.route("**/*.wasm", async (route) =>
      route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
    );
    await app.visit(site.url);
    await app.says("Starts on CoreDNS");
  },
  { visit: false },
);

test("the page has a strict policy and no inline script", async ({ page }) => {
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  assert.match(policy, /^default-src 'none'/);
  assert.doesNotMatch(policy, /'unsafe-|\*|https?:|data:/);
  assert.equal(await page.locator("script:not([src]), style").count(), 0);
});

test(
  "it says that it is loading, and then that the wasm could not be had",
  async ({ page, site }) => {
    const request = new Promise((resolve) => page.route("**/*.wasm", resolve));
    await page.goto(site.url);
    await page.getByRole("status").filter({ hasText: "Loading" }).waitFor();
    await (await request).fulfill({ status: 404 });
    await page.getByRole("alert").filter({ hasText: "could not be loaded" }).waitFor();
  },
  { visit: false },
);

for (const [fault, damage] of [
  ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ["empty", () => Buffer.alloc(0)],
  ["changed", (bytes) => Buffer.from(bytes).fill(7, 5000, 5010)],
  ["a login page", () => Buffer.from("<!doctype html><title>Sign in</title>")],
]) {
  test(
    `a wasm file that is ${fault} gets the same message`,
    async ({ page, site }) => {
      await page.route("**/*.wasm", async (route) =>
        route.fulfill({ body: damage(await (await route.fetch()).body()) }),
      );
      await page.goto(site.url);
      await page.getByRole("alert").filter({ hasText: "could not be loaded" }).waitFor();
    },
    { visit: false },
  );
}

test(
  "it works with the server gone, and takes a new build at the next visit",
  async ({ app, page }) => {
    const site = await serve(dist);
    await app.visit(site.url);
    await installed(page);
    const [oldCache] = await page.evaluate(() => caches.keys());

    const built = (name) => readFileSync(join(dist, name), "utf8");
    site.files["index.html"] = built("index.html").replace("<title>", "<title>Newer ");
    site.files["sw.js"] = built("sw.js").replace(oldCache.split(" ").at(-1), "newer");
    await page.reload();
    assert.match(await page.title(), /^Newer/);
    await page.evaluate(async (old) => {
      await (await navigator.serviceWorker.ready).update();
      while (await caches.has(old)) await new Promise((resolve) => setTimeout(resolve, 50));
    }, oldCache);

    site.close();
    await app.visit(`${site.url}?to=1.9.3`);
    await app.says("Starts on CoreDNS 1.9.3");
    assert.match(await page.title(), /^Newer/);
  },
  { visit: false },
);
