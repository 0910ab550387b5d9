// The user's work and secrets: through links, Back, undo, a reload, and among several files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unpack } from "../../web/ts/link.ts";
import { playground, root, serve, suite } from "./site.ts";

const test = suite();
const stored = (name) => readFileSync(join(root, "web/tests", name), "utf8");
const zone = (name) => `${name}.example {\n    proxy . 192.0.2.1\n}\n`;
const MINE = `# mine\n${zone("mine")}`;
const linkText = async (page) => unpack(new URL(await page.getByLabel("Share link").inputValue()).hash);

test("blanking is on at first, shows what it blanked, and stays as the user set it", async ({ app, page }) => {
  const corefile = ".:53 {\n\tetcd {\n\t\tcredentials root hunter2\n\t}\n}\n";
  await app.paste(JSON.stringify({ kind: "ConfigMap", data: { Corefile: corefile } }));
  await app.button("Share").click();
  await page.getByRole("list", { name: "Blanked" }).getByText("credentials root REDACTED").waitFor();
  await page.getByText("can miss some").waitFor();
  assert.match(await linkText(page), /credentials root REDACTED/);

  const blanking = page.getByRole("switch", { name: "Blank secrets in the link" });
  for (const isOn of [false, true]) {
    await blanking.click();
    await app.button("Share").click();
    await app.button("Share").click();
    assert.equal(await blanking.isChecked(), isOn);
    assert.equal((await linkText(page)).includes("hunter2"), !isOn);
  }
});

test("a link stored with every field opens whole", async ({ app, page, site }) => {
  await page.goto(`${site.url}#${stored("stored-link-every-field.txt").trim()}`);
  await app.says("mirror.example/coredns:1.11.3");
  await app.button("Share").click();
  assert.equal(await linkText(page), stored("stored-draft-every-field.txt"));
});

test(
  "a draft stored by the first release opens",
  async ({ app, page, site }) => {
    const draft = [`corefile-migrate ${site.url}`, stored("stored-draft-every-field.txt")];
    await page.addInitScript(([key, work]) => sessionStorage.setItem(key, work), draft);
    await app.visit(site.url);
    await app.button("Share").click();
    assert.equal(await linkText(page), draft[1]);
  },
  { visit: false },
);

for (const [how, path] of [
  ["in the same page", ""],
  ["as another page", "index.html"],
]) {
  test(`Back from a link that opened ${how} finds the user's work, and Forward the link's`, async ({
    app,
    page,
    site,
  }) => {
    const shows = (text) => app.editor.filter({ hasText: text }).waitFor();
    await app.paste(MINE);
    await page.goto(`${site.url}${path}#${stored("stored-link.txt").trim()}`);
    await shows("büro");
    await page.reload();
    await shows("büro");
    await page.goBack();
    await shows("# mine");
    await page.reload();
    assert.deepEqual([await app.text(), await app.picker("From").inputValue()], [MINE, "1.2.6"]);
    await page.goForward();
    await shows("büro");
  });
}

test("neither undo after Back nor a damaged link costs the user their draft", async ({ app, page, site }) => {
  const link = `${site.url}#${stored("stored-link.txt").trim()}`;
  await app.paste(MINE);
  await page.goto(link);
  await app.editor.filter({ hasText: "büro" }).waitFor();
  await page.goBack();
  await app.editor.filter({ hasText: "# mine" }).waitFor();
  await app.editor.press("ControlOrMeta+z");
  assert.equal(await app.text(), MINE);

  await page.goto(link.slice(0, -9));
  await page.getByRole("alert").filter({ hasText: "damaged" }).waitFor();
  await app.paste(zone("newer"));
  await page.goBack();
  await page.reload();
  assert.equal(await app.text(), zone("newer"));
});

test("undo takes back Clear, two examples and a run of typing, with the releases", async ({ app, page }) => {
  await app.paste(MINE);
  await app.pick("1.3.1", "1.9.3");
  await app.button("Clear").click();
  await page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual([await app.text(), await app.picker("From").inputValue()], [MINE, "1.3.1"]);

  for (const example of ["Rollback", "EKS ConfigMap"]) await page.getByLabel("Load an example").selectOption(example);
  for (const _ of [1, 2]) await app.editor.press("ControlOrMeta+z");
  assert.deepEqual([await app.text(), await app.picker("To").inputValue()], [MINE, "1.9.3"]);

  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("# more");
  await app.button("Undo").click();
  assert.equal(await app.text(), MINE);
  await app.editor.press("ControlOrMeta+Shift+z");
  assert.equal(await app.text(), `${MINE}# more`);
});

test("a reload keeps the last keys in a large file", async ({ app, page }) => {
  await app.paste(`${MINE}${"# filler\n".repeat(50_000)}`);
  await app.editor.press("ControlOrMeta+End");
  await page.keyboard.type("# last");
  await page.reload();
  assert.ok((await app.text()).endsWith("# filler\n# last"));
});

test("work that a reload would lose is said so beforehand, and leaving asks", async ({ app, page }) => {
  await app.paste(`${MINE}${`# ${"x".repeat(97)}\n`.repeat(68_000)}`);
  const warning = page.getByRole("alert").filter({ hasText: "would not outlast a reload" });
  await warning.waitFor();
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
  await app.paste(MINE);
  await warning.waitFor({ state: "detached" });
});

test("a dropped folder keeps its paths, its files can be edited and renamed, and the patch applies", async ({
  app,
  page,
  context,
}) => {
  const cwd = mkdtempSync(join(tmpdir(), "corefile-folder-"));
  const files = {
    Corefile: "import internal/zones.conf\nimport external/zones.conf\n",
    "internal/zones.conf": zone("in"),
    "external/zones.conf": zone("out"),
    ".git/HEAD": "ref\n",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const [session, { x, y }] = [await context.newCDPSession(page), await app.editor.boundingBox()];
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files: [cwd], dragOperationsMask: 1 };
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
  await app.says("with 2 changes");
  const paths = page.getByRole("list", { name: "Files" }).getByRole("textbox");
  const listed = await paths.evaluateAll((fields) => fields.map((field) => field.value));
  assert.deepEqual(listed, ["Corefile", "external/zones.conf", "internal/zones.conf"]);

  await app.button("Export").click();
  execFileSync("git", ["apply", "--no-index"], { cwd, input: (await app.download("Download the patch")).bytes });
  assert.match(readFileSync(join(cwd, "internal/zones.conf"), "utf8"), /forward/);
  rmSync(cwd, { recursive: true });

  await app.button("Edit internal/zones.conf").click();
  assert.equal(await app.text(), zone("in"));
  await app.paste("in.example {\n    erorrs\n}\n");
  await app.says("internal/zones.conf, line 2");
  await paths.last().fill("elsewhere/zones.conf");
  await paths.last().press("Enter");
  await app.says("Cannot tell");
  await app.button("Make main external/zones.conf").click();
  assert.equal(await app.text(), zone("out"));
});

test("a Kubernetes version in a picker is said to be one", async ({ app }) => {
  await app.picker("To").fill("1.30.5");
  await app.says(/1\.30\.5.* is not a CoreDNS release.*comes with CoreDNS 1\.11\.3/);
});

test(
  "a reader who empties an embed gets advice for a reader",
  async ({ page, site }) => {
    const body = `<script src="${site.url}embed.js"></script><corefile-migrate from="1.2.6"><pre>${MINE}</pre></corefile-migrate>`;
    await page.goto((await serve(root, { files: { "index.html": `<!doctype html>${body}` } })).url);
    const app = playground(page, page);
    await app.editor.press("ControlOrMeta+a");
    await app.editor.press("Delete");
    await app.says("Paste a Corefile to begin");
    await app.editor.press("ControlOrMeta+z");
    await app.says("Starts on");
  },
  { visit: false },
);
