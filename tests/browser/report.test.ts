// The page as one report: its first screen, its banner, trying a name, and which release to go to.

import assert from "node:assert/strict";
import { fixture, suite } from "./site.ts";

const test = suite();
const kubeadm = fixture("kubernetes-1.31.Corefile");
const laptop = { visit: "?", viewport: { width: 1280, height: 800 } };
const titles = (page) => page.locator(".section > .bar h2").allTextContents();

async function assertInView(page, locator) {
  const { y, height } = await locator.boundingBox();
  assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${await locator.textContent()} ends at ${y + height}`);
}

test(
  "the first visit shows a rewrite, a change of behaviour and an advisory, and leads to the manual",
  async ({ app, page }) => {
    await app.says("Starts on CoreDNS 1.15.0 with 1 change");
    await assertInView(page, app.diff.locator(".added"));
    await assertInView(page, page.getByRole("region", { name: "Will behave differently" }).locator(".finding").first());
    await app
      .finding(/Fixed.*CVE-/)
      .first()
      .waitFor();
    await page.getByText("Nothing leaves your browser").waitFor();
    await page.getByRole("link", { name: "Manual" }).click();
    await page.locator('a[href^="docs/page.html"]').first().click();
    await page.getByRole("heading", { name: "The page" }).waitFor();
  },
  laptop,
);

test(
  "for kubeadm's default, what changes, the advisories and the image are on the first screen",
  async ({ app, page }) => {
    await app.paste(kubeadm);
    await app.says("overwrite the Corefile");
    assert.deepEqual(await titles(page), ["Will behave differently", "Security", "Dashboards and alerts", "Roll out"]);
    const changes = await page.getByRole("region", { name: "Will behave differently" }).locator(".finding").all();
    assert.equal(changes.length, 5);
    const image = app.verdict.getByText("registry.k8s.io/coredns/coredns:v1.15.0");
    for (const part of [...changes, app.finding("CVE-2026-26018"), image]) await assertInView(page, part);
  },
  laptop,
);

test(
  "the banner of a file that kubeadm would reset is not green at any moment",
  async ({ app, page }) => {
    await app.verdict.evaluate((banner) => {
      window.tones = [];
      new MutationObserver(() => window.tones.push(banner.className)).observe(banner, {
        subtree: true,
        childList: true,
        attributes: true,
      });
    });
    await app.paste(kubeadm.replace("/etc/resolv.conf", "192.0.2.1"));
    await app.says("but the platform would reset the file");
    assert.equal((await titles(page))[0], "Blocks the upgrade");
    assert.doesNotMatch(String(await page.evaluate(() => window.tones)), /starts/);
    await app.button("Export").click();
    assert.match(
      await app.copied(app.button("Copy the Markdown report")),
      /## Blocks the upgrade.*will reset.*## Security.*kubectl/s,
    );
  },
  laptop,
);

test("a name that the file suggests is drawn as a chain, in the order that runs, whose steps lead to their lines", async ({
  app,
  page,
}) => {
  await app.pick("1.12.1", "1.14.7");
  await app.paste(
    ". {\n    forward . 192.0.2.53\n    hosts {\n        192.0.2.10 nas.lan\n        fallthrough\n    }\n    errors\n}\n",
  );
  await app.button(/^Try a name/).click();
  await app.button("nas.lan").click();
  const chain = page.getByRole("list", { name: "On 1.12.1 and 1.14.7" });
  assert.deepEqual((await chain.locator("b").allTextContents()).slice(0, 4), [".:53", "errors", "hosts", "Answer"]);
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("example.org");
  await chain
    .getByRole("listitem")
    .filter({ hasText: /^forward/ })
    .getByRole("button")
    .click();
  assert.equal(await page.evaluate(() => getSelection().toString()), "forward . 192.0.2.53");
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("http://a");
  await page.getByText("is a URL").waitFor();
});

test("a route warning opens its name, with the two releases side by side", async ({ app, page }) => {
  await app.pick("1.11.3", "1.14.7");
  await app.paste(". {\n    whoami\n}\nCorp.example {\n    forward . 192.0.2.1\n}\n");
  await app
    .button(/^Try .*corp\.example/)
    .first()
    .click();
  const [before, after] = ["Your file on 1.11.3", "Migrated, on 1.14.7"].map((name) =>
    page.getByRole("list", { name }),
  );
  assert.match(await before.textContent(), /whoami/);
  assert.match(await after.textContent(), /192\.0\.2\.1:53/);
  assert.equal((await before.boundingBox()).y, (await after.boundingBox()).y);
});

test("the strip shows regressions and advisories, and suggests the nearest good target", async ({ app, page }) => {
  await app.paste(kubeadm);
  await app.pick("1.11.3", "1.12.0");
  await page.getByTitle(/^1\.12\.0:.*a known regression and an open advisory/).waitFor();
  await page.getByTitle(/^1\.12\.1:.*It has an open advisory/).waitFor();
  await app.button("1.14.2").click();
  await app.says("on CoreDNS 1.14.2");
  await page.getByText("1.14.2 has no known regression").waitFor();
});

test(
  "Copy is on a phone's first screen, and a few presses of Tab in",
  async ({ app, page }) => {
    const copy = app.button("Copy the migrated file");
    await assertInView(page, copy);
    await assertInView(page, app.button("Download"));
    for (let presses = 0; !(await copy.evaluate((button) => button.matches(":focus"))); presses++) {
      assert.ok(presses < 10);
      await page.keyboard.press("Tab");
    }
  },
  { visit: "?", viewport: { width: 360, height: 740 } },
);
