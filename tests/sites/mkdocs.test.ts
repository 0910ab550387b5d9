// The recipes in MkDocs, with the themes' own scripts running.

import { type Build, generator, navigateInPlace, showsBlock, visitBlock } from "./host.ts";
import { markedBlock, recipe } from "./recipes.ts";

// Highlight.js and Material's fonts would come from other hosts.
const DEFAULT_THEME = "theme: { name: mkdocs, highlightjs: false }";
const PLAIN_MATERIAL = "theme: { name: material, font: false }";
const FULL_MATERIAL = `theme: { name: material, font: false, features: [navigation.instant, content.code.copy] }
markdown_extensions:
  - pymdownx.highlight: { anchor_linenums: true, line_spans: __span }
  - pymdownx.superfences`;

function mkdocs(name: string, settings: string) {
  const test = generator(name, ({ playgroundUrl, hostUrl, write, run }: Build) => {
    write({
      "mkdocs.yml": `site_name: Host\nsite_url: ${hostUrl}\n${settings}\n${recipe("MkDocs", "yaml", playgroundUrl)}`,
      "docs/index.md": "# Home\n",
      "docs/block.md": `# Block\n\n${markedBlock()}`,
      "docs/numbered.md": `# Numbered\n\n${markedBlock('yaml title="Corefile" linenums="1"')}`,
      "docs/tag.md": `# Tag\n\n${recipe("MkDocs", "html")}`,
    });
    return run(process.env.MKDOCS ?? "mkdocs", "build", "--quiet", "--site-dir", "public");
  });

  test("the theme's shortcuts still work outside the embed", async (page, hostUrl) => {
    await visitBlock(page, `${hostUrl}block/`);
    await page.getByRole("heading", { name: "Block" }).click();
    await page.keyboard.press("n");
    await page.waitForURL(`${hostUrl}numbered/`);
  });
  return test;
}

mkdocs("MkDocs", DEFAULT_THEME);
mkdocs("Material", PLAIN_MATERIAL);
const test = mkdocs("Material with Pygments", FULL_MATERIAL);

test("instant navigation brings playgrounds, with or without line numbers", async (page, hostUrl) => {
  await page.goto(hostUrl, { waitUntil: "networkidle" });
  for (const name of ["Block", "Numbered", "Block"]) {
    await navigateInPlace(page, name);
    await showsBlock(page);
  }
});
