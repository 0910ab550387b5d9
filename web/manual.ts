// Renders the README and docs/ into the site, so that the page can link to the manual wherever it is hosted.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Marked, type Token } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const root = join(import.meta.dirname, "..");
const markdown = new Marked(gfmHeadingId(), { walkTokens: pointAtPage });

export function writeManual(folder: string, styles: string): void {
  mkdirSync(join(folder, "docs"), { recursive: true });
  writeFileSync(join(folder, "manual.css"), styles);
  for (const path of ["README.md", "LICENSE", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]) {
    if (path.endsWith(".md")) writeFileSync(join(folder, path.replace(/md$/, "html")), page(path));
    else copyFileSync(join(root, path), join(folder, path));
  }
}

function page(path: string): string {
  const body = markdown.parse(readFileSync(join(root, path), "utf8"), { async: false });
  const up = path.includes("/") ? "../" : "";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/<h1.*?>(.*?)</.exec(body)?.[1] ?? "Manual"}</title>
<link rel="stylesheet" href="${up}manual.css">
<nav><a href="${up}../">Playground</a> <a href="${up}README.html">Manual</a></nav>
<main>${body}</main>
</html>
`;
}

function pointAtPage(token: Token): void {
  if (token.type === "link" && !token.href.includes("://")) token.href = token.href.replace(/\.md(?=#|$)/, ".html");
}
