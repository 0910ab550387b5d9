// <corefile-migrate> and its iframe form, in host pages on another origin and under a strict policy.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { playground, root, serve, suite } from "./site.ts";

const PROXY = ".:53 {\n    proxy . 192.0.2.1\n}\n";
const built = join(root, "target/mkdocs-site");
const hosted = suite();
const test = (name, run) => hosted(name, run, { visit: false });
const tag = (attributes, text = PROXY) => `<corefile-migrate ${attributes}><pre>${text}</pre></corefile-migrate>`;

function policy(site) {
  const { origin } = new URL(site.url);
  const own = "default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'";
  return `${own}; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; frame-src ${origin}`;
}

async function visitHost(page, site, body, { css = "", script = `<script src="${site.url}embed.js"></script>` } = {}) {
  const files = {
    "index.html": `<!doctype html><link rel="stylesheet" href="host.css">${script}${body}`,
    "host.css": css,
  };
  const host = await serve(built, { files, headers: { "content-security-policy": policy(site) } });
  site.sent.length = 0;
  await page.goto(host.url);
  return host;
}

test("a MkDocs site has two embeds that work apart and share one wasm", async ({ page, site }) => {
  const env = { ...process.env, EMBED_SCRIPT: `${site.url}embed.js` };
  const config = join(import.meta.dirname, "mkdocs/mkdocs.yml");
  execFileSync(process.env.MKDOCS ?? "mkdocs", ["build", "--quiet", "--config-file", config, "--site-dir", built], {
    env,
  });
  // The theme's own scripts are left out, so that the policy need allow nothing but the embed.
  const host = await serve(built, { headers: { "content-security-policy": policy(site) } });
  host.files["index.html"] = (await (await fetch(host.url)).text()).replace(
    /<script(?![^>]*embed\.js).*?<\/script>/gs,
    "",
  );
  site.sent.length = 0;
  await page.goto(host.url);

  const [first, second] = ["#first", "#second"].map((id) => playground(page, page.locator(id)));
  await first.says("Starts on CoreDNS 1.11.3");
  assert.equal(await first.output(), ".:53 {\n    # Our resolvers.\n\n    forward . 192.0.2.1\n}\n");
  await first.paste(".:53 {\n");
  await first.says("Will not start");

  await page.locator("#second").scrollIntoViewIfNeeded();
  await second.says("Starts on CoreDNS 1.6.2");
  assert.match(
    await second.copied(second.button("Copy the migrated file")),
    /^example\.org \{\n +forward \. 192\.0\.2\.2/,
  );
  assert.doesNotMatch(await second.output(), /max_concurrent/);
  assert.equal((await second.editor.count()) + (await second.picker("To").count()), 0);
  assert.equal(site.sent.filter((file) => file.path.endsWith(".wasm")).length, 1);
});

test("it loads on first sight, and leaves the host's styles, address and storage alone", async ({ page, site }) => {
  const css = "body { font: italic 30px serif } h2, button { color: red !important } hr { margin-bottom: 300vh }";
  const host = await visitHost(page, site, `<h2 class="card">Host</h2><hr>${tag('from="1.2.6"')}`, { css });
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    site.sent.map((file) => file.path),
    ["embed.js"],
  );
  assert.ok(await page.getByText("proxy . 192.0.2.1").isVisible());

  const app = playground(page, page);
  await page.locator("corefile-migrate").scrollIntoViewIfNeeded();
  await app.pick("1.3.1", "1.9.3");
  const style = (locator) => locator.evaluate((element) => ({ ...getComputedStyle(element) }));
  const headline = await style(app.verdict.locator("h2"));
  assert.deepEqual([headline.fontStyle, headline.color], ["normal", "rgb(27, 32, 41)"]);
  assert.equal((await style(page.getByText("Host"))).borderTopWidth, "0px");
  const traces = () => [location.href, localStorage.length, sessionStorage.length, document.adoptedStyleSheets.length];
  assert.deepEqual(await page.evaluate(traces), [host.url, 0, 0, 0]);
});

test("it reports, follows its attributes, and survives being removed and added", async ({ page, site }) => {
  const indented = '<corefile-migrate from="1.2.6">\n    . {\n      errors\n    }\n  </corefile-migrate>';
  await visitHost(page, site, indented, { script: `<script type="module" src="${site.url}embed.js"></script>` });
  const [app, embed] = [playground(page, page), page.locator("corefile-migrate")];
  assert.equal(await app.text(), ". {\n  errors\n}\n");
  await app.paste(PROXY);

  const report = await embed.evaluate((element) => {
    element.setAttribute("to", "1.8.4");
    return new Promise((resolve) => document.addEventListener("corefile-report", (event) => resolve(event.detail)));
  });
  assert.deepEqual([report.schema, report.to, report.output], [1, "1.8.4", PROXY.replace("proxy", "forward")]);

  await app.pick("1.3.1", "1.9.3");
  await embed.evaluate(async (element) => {
    element.remove();
    await new Promise(requestAnimationFrame);
    document.body.append(element);
    element.setAttribute("theme", "dark");
  });
  await app.says("Starts on CoreDNS 1.9.3");
  assert.equal(await app.text(), PROXY);
  assert.equal(await page.locator(".app").evaluate((element) => getComputedStyle(element).colorScheme), "dark");

  await embed.evaluate((element) => element.replaceChildren("other.example {\n}"));
  await app.editor.filter({ hasText: "other.example" }).waitFor();
});

test("read-only stays unchanged, and the link opens the full page", async ({ page, site }) => {
  await visitHost(page, site, tag('from="1.2.6" to="1.9.3" readonly'));
  const app = playground(page, page);
  await app.editor.pressSequentially("typed\n");
  assert.ok(await app.picker("To").isDisabled());
  const [full] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: /full/ }).click(),
  ]);
  await playground(full, full).says("Starts on CoreDNS 1.9.3");
  assert.equal(await playground(full, full).text(), PROXY);
});

test("a bad attribute gets a message inside its own embed", async ({ page, site }) => {
  const cases = [
    [tag('from="1.2.6" to="banana" panels="output"'), /banana.*not a CoreDNS release/],
    [tag('from="1.2.6"', ""), /no Corefile/],
    [tag(""), /release that runs/],
    [tag('from="1.2.6" panels="verdict bananas"'), /bananas is not a panel/],
    [tag('from="1.2.6"'), /Starts on/],
  ];
  await visitHost(page, site, cases.map(([html]) => html).join(""));
  for (const [index, [, message]] of cases.entries()) {
    const embed = page.locator("corefile-migrate").nth(index);
    await embed.scrollIntoViewIfNeeded();
    await embed.locator(".app").filter({ hasText: message }).waitFor();
  }
});

test("without its wasm it says so, and the Corefile stays readable", async ({ page, site }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await visitHost(page, site, tag('from="1.2.6"'));
  await page.getByRole("alert").filter({ hasText: "could not be loaded" }).waitFor();
  assert.ok(await page.getByText("proxy . 192.0.2.1").isVisible());
});

test("the iframe form needs no script in the host", async ({ page, site }) => {
  const text = PROXY.replace("}", "    # a+b & 100%\n}");
  const source = `${site.url}embed.html?from=1.2.6&amp;to=1.9.3#text=${encodeURI(text)}`;
  await visitHost(page, site, `<iframe width="900" height="800" src="${source}"></iframe>`, { script: "" });
  const app = playground(page, page.frameLocator("iframe"));
  await app.says("Starts on CoreDNS 1.9.3");
  assert.equal(await app.output(), text.replace("proxy", "forward"));
});
