// The snippets of docs/embedding.md, from which the test sites are built.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../browser/site.ts";

const manual = readFileSync(join(root, "docs/embedding.md"), "utf8");

/** The first snippet in `language` under `heading`, pointed at the `playground` that the test serves. */
export function recipe(heading: string, language: string, playground = ""): string {
  const section = manual.split(/^## /m).find((text) => text.startsWith(`${heading}\n`)) ?? "";
  const snippet = new RegExp(`^(\`{3,})${language}\n(.*?)^\\1$`, "ms").exec(section)?.[2];
  assert.ok(snippet, `docs/embedding.md has no ${language} snippet under "${heading}".`);
  return snippet.replaceAll("https://example.org/playground/", playground);
}

/** The marked code block, with `info` after its opening fence. */
export function markedBlock(info = "text"): string {
  return recipe("A code block", "markdown").replace("```text", `\`\`\`${info}`);
}

/** The tag around a fenced block, with `info` after its opening fence. */
export function taggedBlock(info = "text"): string {
  return recipe("Docusaurus", "markdown").replace("```text", `\`\`\`${info}`);
}
