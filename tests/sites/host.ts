// Builds a generator's site, and holds what must be true of an embed in any of them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { playground, serve, suite } from "../browser/site.ts";

export const COREFILE = ".:53 {\n    # Our resolvers.\n\n    proxy . 192.0.2.1\n}\n";

export interface Build {
  /** Where the playground and the generator's site are served. */
  playgroundUrl: string;
  hostUrl: string;
  /** The generator must put its site in `public` in here. */
  folder: string;
  write(files: Record<string, string>): void;
  run(command: string, ...args: string[]): Promise<unknown>;
}

type Test = (page: Page, hostUrl: string) => Promise<void>;

const browserTest = suite();

/** Adds the tests that every site must pass, for its pages `block/` and `tag/`, and returns a `test` for more. */
export function generator(name: string, build: (given: Build) => Promise<unknown>) {
  const folder = mkdtempSync(join(tmpdir(), "corefile-migrate-site-"));
  after(() => rmSync(folder, { recursive: true }));
  let built: Promise<string> | undefined;
  const test = (title: string, check: Test, { javaScriptEnabled = true } = {}) =>
    browserTest(
      `${name}: ${title}`,
      async ({ page, site }) => {
        built ??= buildIn(folder, site.url, build);
        await check(page, await built);
      },
      { visit: false, javaScriptEnabled },
    );

  test("a marked block becomes a playground that keeps its keys", async (page, hostUrl) => {
    const app = await visitBlock(page, `${hostUrl}block/`);
    // Between them, the themes bind all of these.
    await app.editor.press("ControlOrMeta+End");
    await page.keyboard.type("# n s / p f ? . ,", { delay: 20 });
    await page.keyboard.press("Enter");
    assert.equal(await app.text(), `${COREFILE}# n s / p f ? . ,\n`);
    assert.equal(page.url(), `${hostUrl}block/`);
  });

  test("the tag works", (page, hostUrl) => visitTag(page, `${hostUrl}tag/`));

  const readable: Test = async (page, hostUrl) => {
    await page.goto(`${hostUrl}block/`);
    assert.match(await page.locator("pre").innerText(), /^ {4}proxy \. 192\.0\.2\.1$/m);
  };
  test("without scripts the block stays readable", readable, { javaScriptEnabled: false });
  return test;
}

async function buildIn(folder: string, playgroundUrl: string, build: (given: Build) => Promise<unknown>) {
  const host = await serve(join(folder, "public"));
  // Docusaurus would ask the registry for a newer version of itself.
  const env = { ...process.env, NO_UPDATE_NOTIFIER: "1" };
  await build({
    playgroundUrl,
    hostUrl: host.url,
    folder,
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
    },
    run: (command, ...args) => promisify(execFile)(command, args, { cwd: folder, env }),
  });
  return host.url;
}

export async function visitBlock(page: Page, url: string) {
  await page.goto(url, { waitUntil: "networkidle" });
  return showsBlock(page);
}

/** The page shows the playground of the manual's marked block, and no longer the block. */
export async function showsBlock(page: Page) {
  const app = playground(page, page);
  await app.says("Starts on CoreDNS 1.11.3");
  assert.equal(await app.text(), COREFILE);
  assert.equal(await app.output(), COREFILE.replace("proxy", "forward"));
  assert.equal(await page.locator("pre:visible", { hasText: "corefile-migrate" }).count(), 0);
  return app;
}

export async function visitTag(page: Page, url: string): Promise<void> {
  await page.goto(url, { waitUntil: "networkidle" });
  const app = playground(page, page);
  await app.says("Starts on CoreDNS 1.6.2");
  const output = await app.output();
  assert.match(output, /^example\.org \{\n {4}forward \. 192\.0\.2\.2.*\n\n {4}errors\n\}\n$/s);
  assert.doesNotMatch(output, /max_concurrent/);
  assert.equal(await app.editor.count(), 0);
}

/** Follows a link, and fails if the browser loads a new document for it. */
export async function navigateInPlace(page: Page, name: string): Promise<void> {
  const loadedAt = await page.evaluate(() => performance.timeOrigin);
  await page.getByRole("link", { name, exact: true }).first().click();
  await page.getByRole("heading", { name, level: 1 }).waitFor();
  assert.equal(await page.evaluate(() => performance.timeOrigin), loadedAt);
}
