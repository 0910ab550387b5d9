// Reads the text that an author wrote back out of the markup that a highlighter made of it.

/** Copy buttons, and the line numbers of Pygments, Chroma and Rouge. Chroma's have no class by default. */
const DECORATION =
  'button, [aria-hidden="true"], .linenos, .lineno, .ln, .lnt, [style*="user-select:none"], [style*="user-select: none"]';
/** Elements that end their line whether or not they hold a line break. */
const LINE = "div, .token-line";

/** The text of the first code block in `parent`, or else of `parent` itself. */
export function readCode(parent: Element): string {
  return dedent(written(codeBlocks(parent)[0] ?? parent));
}

/** A column of line numbers is often a `pre` of its own, and is not counted. */
export function codeBlocks(parent: Element): Element[] {
  const isGutter = (pre: Element) =>
    pre.matches(".linenos pre, .lineno") || (pre.querySelector(DECORATION) && !written(pre).trim());
  return [...parent.querySelectorAll("pre")].filter((pre) => !isGutter(pre));
}

function written(element: Element): string {
  return Array.from(element.childNodes, (node) => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches(DECORATION)) return "";
    if (node.localName === "br") return "\n";
    // Prism gives an empty line both a line feed and a <br>.
    return node.matches(LINE) ? written(node).replace(/\n{0,2}$/, "\n") : written(node);
  }).join("");
}

/** Drops the blank lines and the indentation that belong to the surrounding HTML. */
function dedent(text: string): string {
  const lines = text.trimEnd().split("\n");
  const filled = lines.filter((line) => line.trim());
  const margin = filled.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  const first = lines.findIndex((line) => line.trim());
  return first < 0 ? "" : lines.slice(first).reduce((all, line) => `${all}${line.slice(margin)}\n`, "");
}
