// The main path, and the findings, the diff and the editor around it.

import assert from "node:assert/strict";
import { fixture, suite } from "./site.ts";

const test = suite();
const kubeadm = fixture("kubernetes-1.13.Corefile");

test("kubeadm's Corefile of Kubernetes 1.13 migrates with its comments", async ({ app, page }) => {
  await app.pick("1.8.4", "1.9.3");
  await app.paste(kubeadm);
  await app.pick("1.2.6", "1.14.7");
  await app.says("Starts on CoreDNS 1.14.7");
  await app.says("registry.k8s.io/coredns/coredns:v1.14.7");

  await app.button("Migrated file").click();
  const shown = await page.getByRole("textbox", { name: "Migrated file" }).innerText();
  const copied = await app.copied(app.button("Copy the migrated file"));
  for (const output of [shown, copied, await app.output()]) {
    assert.match(output, /^\s*forward \. \/etc\/resolv\.conf/m);
    assert.match(output, /^\s*ready$/m);
    assert.doesNotMatch(output, /upstream|proxy/);
    assert.deepEqual(output.match(/#.*/g), kubeadm.match(/#.*/g));
  }
  assert.equal(await app.text(), kubeadm);
});

test("bad input gets a message and stays as it is", async ({ app }) => {
  const cases = [
    [".:53 {\n  errors\n", /Will not start.*Line \d.*\}/],
    ['.:53 {\n  log "open\n}\n', /Will not start.*Line 2.*quote/],
    ["Dear operator,\nplease restart the server.\n", /Will not start|cannot be checked|Cannot tell/],
  ];
  for (const [text, message] of cases) {
    await app.paste(text);
    await app.says(message);
    assert.equal(await app.text(), text);
  }
  await app.pick("banana", "1.14.7");
  await app.says(/banana.*not a CoreDNS release/);
  await app.button("Clear").click();
  await app.says("Paste a Corefile to begin");
});

test("markup pasted as a plugin name is drawn as text", async ({ app, page }) => {
  const markup = "<img/src=x/onerror=alert(1)>";
  await app.paste(`.:53 {\n    ${markup}\n}\n`);
  await app.finding(markup).waitFor();
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-diagnostic").filter({ hasText: markup }).waitFor();
  assert.equal(await page.locator('main img[src*="x"]').count(), 0);
});

test("CRLF and emoji keep their bytes and their places", async ({ app, page }) => {
  await app.paste("# 🏢🏢 büro\r\n.:53 {\r\n    errors # 👩‍👩‍👧\r\n    proxy . 192.0.2.1\r\n}\r\n");
  assert.equal(await page.locator(".cm-lintRange").last().textContent(), "proxy");
  await app.editor.press("ControlOrMeta+Home");
  for (const key of [
    "ArrowDown",
    "ArrowDown",
    "End",
    "!",
    "Enter",
    "Enter",
    "Home",
    "Backspace",
    "End",
    "l",
    "o",
    "g",
  ]) {
    await app.editor.press(key);
  }
  const edited = "# 🏢🏢 büro\r\n.:53 {\r\n    errors # 👩‍👩‍👧!\r\n        log\r\n    proxy . 192.0.2.1\r\n}\r\n";
  assert.equal(await app.text(), edited);
  assert.equal(await app.output(), edited.replace("proxy", "forward"));
});

test("a finding, its place in the editor and its change lead to each other", async ({ app, page }) => {
  await app.paste(kubeadm);
  const finding = app.finding(/^Safeupstream/);
  const reason = app.diff.getByRole("button", { name: /^upstream/ });
  const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));

  await finding.getByRole("button", { name: "Line 7" }).click();
  await app.diff
    .locator("[aria-current=true]")
    .filter({ hasText: /^upstream/ })
    .waitFor();
  assert.ok(await hasFocus(app.editor));
  assert.equal(await page.evaluate(() => getSelection().toString()), "upstream");

  await app.button("Migrated file").click();
  await finding.getByRole("button", { name: "Show change" }).click();
  assert.ok(await hasFocus(reason));
  await reason.click();
  assert.ok(await hasFocus(finding));

  await page.locator(".cm-lintRange").filter({ hasText: "proxy" }).first().click();
  await page
    .locator(".finding[aria-current=true]")
    .filter({ hasText: /proxy|forward/ })
    .waitFor();
});

test("the diff has signs and marked words in both layouts", async ({ app }) => {
  await app.paste(".:53 {\n    proxy . 192.0.2.1\n}\n");
  for (const layout of ["Diff", "Side by side"]) {
    await app.button(layout).click();
    const [removed, added] = [app.diff.locator(".removed"), app.diff.locator(".added")];
    assert.deepEqual(await app.diff.locator("mark").allTextContents(), ["proxy", "forward"]);
    assert.deepEqual([(await removed.textContent())[0], (await added.textContent())[0]], ["−", "+"]);
    assert.equal((await removed.boundingBox()).y === (await added.boundingBox()).y, layout === "Side by side");
  }
});

test("a line that no query reaches gets a warning, whose fix can be switched on", async ({ app }) => {
  await app.pick("1.12.1", "1.14.7");
  await app.paste(".:53 {\n    forward . 192.0.2.53\n    hosts {\n        192.0.2.10 nas.lan\n    }\n}\n");
  await app.says("Starts on CoreDNS 1.14.7 as it is");
  await app
    .finding(/never reaches forward on line 2/)
    .getByRole("switch")
    .click();
  await app.says("with 1 change");
  assert.match(await app.output(), /nas\.lan\n {8}fallthrough\n/);
});

test("fixes, new defaults and deprecations have switches", async ({ app, page }) => {
  await app.paste(kubeadm);
  await app
    .finding(/^Applied.*ready/)
    .getByRole("switch")
    .click();
  assert.doesNotMatch(await app.output(), /ready/);
  assert.match(await app.output(), /lameduck/);
  await page.getByRole("switch", { name: "Add new defaults", checked: true }).click();
  assert.doesNotMatch(await app.output(), /lameduck/);

  await app.pick("1.2.6", "1.4.0");
  assert.match(await app.output(), /proxy \./);
  await page.getByRole("switch", { name: "Rewrite deprecations" }).click();
  assert.match(await app.output(), /forward \./);
});

test("a fix that loses something waits on top until it is accepted", async ({ app, page }) => {
  await app.paste(
    ".:53 {\n    proxy . 192.0.2.1\n    kubernetes\n    federation {\n        prod prod.example\n    }\n}\n",
  );
  await app.says("Will not start");
  const first = page.locator(".finding").first();
  assert.match(await first.textContent(), /^Error.*federation/);
  await first.getByRole("switch").click();
  await app.says("Starts on");
  assert.doesNotMatch(await app.output(), /federation/);
});

test("hovering shows the message, and the releases of a plugin or option", async ({ page }) => {
  await page.getByLabel("Load an example").selectOption("Old kubeadm cluster");
  await page.locator(".cm-lint-marker").first().hover();
  await page.locator(".cm-tooltip-lint").waitFor();
  await page.locator(".cm-content").getByText("loop", { exact: true }).hover();
  await page.getByText(/The loop plugin is in 1\.2\.1/).waitFor();
  await page.locator(".cm-content").getByText("upstream", { exact: true }).hover();
  await page.getByText(/The upstream option of kubernetes is in 1\.0\.0 to/).waitFor();
});

test("each example loads, and undo brings the user's text back", async ({ app, page }) => {
  const examples = page.getByLabel("Load an example");
  for (const label of (await examples.locator("option").allTextContents()).slice(1)) {
    await app.paste(`# before ${label}\n`);
    await examples.selectOption({ label });
    await app.says(/Starts on .* with \d+ change/);
    await app.editor.press("ControlOrMeta+z");
    assert.equal(await app.text(), `# before ${label}\n`);
  }
});

test("a UTF-16 file opens, and a dropped file answers its import", async ({ app, page }) => {
  const buffer = Buffer.from("\ufeffimport office.server\n", "utf16le");
  await page.getByLabel("Open files").setInputFiles({ name: "Corefile.prod", mimeType: "text/plain", buffer });
  await app.says(/Cannot tell/);
  await app.drop({ "office.server": "office.example {\n    proxy . 192.0.2.1\n}\n" });
  await app.says("Starts on");
  assert.deepEqual(await app.download(), { name: "Corefile.prod", bytes: Buffer.from("import office.server\n") });
  await app.button("office.server").click();
  assert.match(await app.output(), /forward \. 192\.0\.2\.1/);
  await app.button("Remove office.server").click();
  await app.says(/Cannot tell/);
});
