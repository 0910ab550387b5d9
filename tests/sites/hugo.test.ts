// The recipes in Hugo, whose highlighter numbers lines in four ways.

import { type Build, generator, visitBlock, visitTag } from "./host.ts";
import { markedBlock, recipe, taggedBlock } from "./recipes.ts";

const FENCES = {
  "unknown-language": "corefile",
  "table-styles": "yaml {linenos=table}",
  "inline-styles": "yaml {linenos=inline}",
  "table-classes": "yaml {linenos=table noClasses=false}",
  "inline-classes": "yaml {linenos=inline noClasses=false}",
};

const layout = (head: string) => `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>Host</title>${head}</head>
<body><h1>Host</h1>{{ .Content }}</body>
</html>`;

const test = generator("Hugo", ({ playgroundUrl, hostUrl, write, run }: Build) => {
  write({
    "hugo.toml": `baseURL = "${hostUrl}"\n${recipe("Hugo", "toml")}`,
    "layouts/all.html": layout(recipe("Hugo", "html", playgroundUrl)),
    "content/block.md": markedBlock(),
    "content/tag.md": taggedBlock(),
  });
  for (const [name, info] of Object.entries(FENCES)) {
    write({ [`content/block-${name}.md`]: markedBlock(info), [`content/tag-${name}.md`]: taggedBlock(info) });
  }
  return run(process.env.HUGO ?? "hugo", "build", "--minify");
});

for (const [name, info] of Object.entries(FENCES)) {
  test(`a block fenced as "${info}" gives its text alone`, async (page, hostUrl) => {
    await visitBlock(page, `${hostUrl}block-${name}/`);
    await visitTag(page, `${hostUrl}tag-${name}/`);
  });
}
