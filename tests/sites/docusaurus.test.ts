// The recipes in Docusaurus, where React owns the page.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Build, COREFILE, generator, navigateInPlace, showsBlock, visitBlock } from "./host.ts";
import { markedBlock, recipe, taggedBlock } from "./recipes.ts";

const config = ({ origin, pathname }: URL) => `import recipe from "./recipe.js";
export default {
  ...recipe,
  title: "Host",
  url: "${origin}",
  baseUrl: "${pathname}",
  trailingSlash: true,
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  themeConfig: { navbar: { title: "Host" } },
};`;

const test = generator("Docusaurus", ({ playgroundUrl, hostUrl, folder, write, run }: Build) => {
  const modules = process.env.DOCUSAURUS_MODULES;
  assert.ok(modules, "Run this with `make test-docusaurus`.");
  symlinkSync(modules, join(folder, "node_modules"));
  write({
    "package.json": "{}",
    "recipe.js": recipe("Docusaurus", "js", playgroundUrl),
    "docusaurus.config.js": config(new URL(hostUrl)),
    "docs/index.md": "# Home\n",
    "docs/block.md": `# Block\n\n${markedBlock()}`,
    "docs/numbered.md": `# Numbered\n\n${markedBlock('yaml title="Corefile" showLineNumbers')}`,
    "docs/tag.mdx": `# Tag\n\n${taggedBlock()}`,
  });
  return run(join(modules, ".bin/docusaurus"), "build", "--out-dir", "public");
});

test("client-side navigation brings playgrounds, and React reports nothing", async (page, hostUrl) => {
  const complaints: string[] = [];
  page.on("console", (message) => /React/.test(message.text()) && complaints.push(message.text()));
  await visitBlock(page, `${hostUrl}block/`);
  for (const name of ["Numbered", "Block"]) {
    await navigateInPlace(page, "Home");
    await navigateInPlace(page, name);
    await showsBlock(page);
  }
  assert.deepEqual(complaints, []);
});

test("switching the colour mode keeps the reader's edits", async (page, hostUrl) => {
  const app = await visitBlock(page, `${hostUrl}block/`);
  await app.paste(`# Mine\n${COREFILE}`);
  await page.getByRole("button", { name: /dark and light mode/ }).click();
  await page.locator("html[data-theme=dark]").waitFor();
  assert.equal(await app.text(), `# Mine\n${COREFILE}`);
});
