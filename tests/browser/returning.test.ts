// A visitor who has the first release's service worker and offline copy comes back to today's site.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { transform } from "esbuild";
import type { Page } from "playwright-core";
import { dist, fixture, serve, suite } from "./site.ts";

const test = suite();

const OLD_WASM = "assets/app-000000000000.xz.wasm";
const define = { SITE_FILES: JSON.stringify(["./", OLD_WASM]), SITE_VERSION: '"first-release"' };
const oldSite = {
  "index.html": '<!doctype html><title>Old</title><script>navigator.serviceWorker.register("sw.js")</script>',
  "sw.js": (await transform(fixture("first-release-sw.ts"), { loader: "ts", format: "iife", define })).code,
  [OLD_WASM]: "packed",
};

test(
  "a returning visitor gets the new files at once, loses the old ones, and can work offline",
  async ({ app, page }) => {
    const site = await serve(dist, { files: { ...oldSite } });
    await page.goto(site.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    assert.deepEqual(await keptModules(page), [site.url + OLD_WASM]);

    for (const path of Object.keys(oldSite)) delete site.files[path];
    await app.visit(site.url);
    const deadline = Date.now() + 60_000;
    while ((await keptModules(page)).includes(site.url + OLD_WASM) && Date.now() < deadline) await setTimeout(50);
    const newWasm = readdirSync(`${dist}/assets`).find((name) => name.endsWith(".wasm"));
    assert.deepEqual(await keptModules(page), [`${site.url}assets/${newWasm}`]);

    site.close();
    await app.visit(`${site.url}?to=1.9.3`);
    await app.says("Starts on CoreDNS 1.9.3");
  },
  { visit: false },
);

function keptModules(page: Page): Promise<string[]> {
  return page.evaluate(async () => {
    const kept = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return kept.flatMap((requests) => requests.map(({ url }) => url)).filter((url) => url.endsWith(".wasm"));
  });
}
