// The main path and an embed, in the engine that ENGINE names.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { By, Key, until, type WebDriver, type WebElement } from "selenium-webdriver";
import { dist, serve } from "../browser/site.ts";
import { launch } from "./launch.ts";

const COREFILE = "main-path.example:53 {\n    proxy . 192.0.2.1\n}\n";
const PATIENCE_MS = 60_000;
const VERDICT = "section[aria-label=Verdict]";
const EDITOR = ".cm-content";

let driver: WebDriver;
let site: Awaited<ReturnType<typeof serve>>;
before(async () => {
  site = await serve(dist, { headers: { "access-control-allow-origin": "*" } });
  driver = await launch(process.env.ENGINE);
});
after(() => driver?.quit());

test("paste, pick, share, reload and open the link", async () => {
  await copyText(COREFILE);
  await driver.get(site.url);
  await (await find(EDITOR)).click();
  await pressControl("a");
  await pressControl("v");
  await pick("From", "1.2.6");
  await pick("To", "1.9.3");
  await showsMigration();

  await (await driver.findElement(By.xpath("//button[normalize-space()='Share']"))).click();
  const link = await driver.wait(
    async () => (await find('input[aria-label="Share link"]')).getAttribute("value"),
    PATIENCE_MS,
  );
  assert.ok(link?.startsWith(`${site.url}#`), `${link}`);

  await driver.navigate().refresh();
  await showsMigration();

  // Another origin has no saved work, so the text can only come from the link.
  const elsewhere = await serve(dist);
  await driver.get(`${link}`.replace(site.url, elsewhere.url));
  await showsMigration();
});

test("a marked block on another origin becomes a playground that keeps its keys", async () => {
  await visit(`<script defer src="${site.url}embed.js"></script>
    <script>addEventListener("keydown", () => { document.title = "A key got out" })</script>
    <pre><code># corefile-migrate from=1.2.6 to=1.9.3\n${COREFILE}</code></pre>`);
  await showsMigration();
  await (await find(EDITOR)).click();
  await driver.actions().sendKeys("ns/").perform();
  await shows(EDITOR, /ns\//);
  assert.equal(await driver.getTitle(), "Host");
});

async function visit(body: string): Promise<void> {
  const host = await serve(dist, { files: { "index.html": `<!doctype html><title>Host</title>${body}` } });
  await driver.get(host.url);
}

/** Goes through the real clipboard, as a user does. */
async function copyText(text: string): Promise<void> {
  await visit(`<textarea>${text}</textarea>`);
  await (await find("textarea")).click();
  await pressControl("a");
  await pressControl("c");
}

function pressControl(key: string): Promise<void> {
  const control = process.platform === "darwin" ? Key.COMMAND : Key.CONTROL;
  return driver.actions().keyDown(control).sendKeys(key).keyUp(control).perform();
}

async function pick(side: "From" | "To", release: string): Promise<void> {
  for (const picker of await driver.wait(until.elementsLocated(By.css("input[role=combobox]")), PATIENCE_MS)) {
    if (!(await picker.getAccessibleName()).startsWith(`${side} CoreDNS`)) continue;
    await picker.click();
    await pressControl("a");
    return driver.actions().sendKeys(release, Key.ENTER).perform();
  }
  assert.fail(`There is no picker named "${side} CoreDNS".`);
}

async function showsMigration(): Promise<void> {
  await shows(VERDICT, /Starts on CoreDNS 1\.9\.3/);
  await shows(EDITOR, /^main-path\.example:53 \{ {4}proxy \. 192\.0\.2\.1\}$/);
  await shows("[aria-label=Diff]", /forward \. 192\.0\.2\.1/);
}

async function shows(selector: string, expected: RegExp): Promise<void> {
  const text = async () => `${await driver.executeScript("return arguments[0].textContent", await find(selector))}`;
  const matches = async () => expected.test(await text());
  await driver.wait(matches, PATIENCE_MS).catch(async () => assert.match(await text(), expected));
}

/** WebDriver's own selectors stop at a shadow root. */
function find(selector: string): Promise<WebElement> {
  const search = `const search = (root) => root.querySelector(arguments[0]) ??
      [...root.querySelectorAll("*")].map((child) => child.shadowRoot && search(child.shadowRoot)).find(Boolean);
    return search(document) ?? null`;
  return driver.wait(() => driver.executeScript<WebElement>(search, selector), PATIENCE_MS, `No ${selector}.`);
}
