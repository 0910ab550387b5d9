// The comment that marks a code block as an embed: `# corefile-migrate from=1.2.6 readonly`.

import { ATTRIBUTES } from "./embed-attributes.ts";

export interface Marked {
  attributes: Map<string, string>;
  mistakes: string[];
  /** What follows the marker's line. */
  text: string;
}

const MARKER = /^[ \t]*#[ \t]*corefile-migrate(?=\s)(.*)\n/;
const WORD = /([^\s=]+)=(?:"([^"]*)"|'([^']*)'|(\S*))|\S+/g;

export function readMarker(code: string): Marked | undefined {
  const [line, words = ""] = MARKER.exec(code) ?? [];
  if (!line) return undefined;
  const marked: Marked = { attributes: new Map(), mistakes: [], text: code.slice(line.length) };
  for (const [word, name = word, doubleQuoted, singleQuoted, bare] of words.matchAll(WORD)) {
    const value = doubleQuoted ?? singleQuoted ?? bare ?? "";
    if (!ATTRIBUTES.includes(name)) {
      marked.mistakes.push(
        `"${name}" is not a setting of corefile-migrate. The settings are: ${ATTRIBUTES.join(", ")}.`,
      );
    } else if (!value && name !== "readonly") {
      marked.mistakes.push(`${name} needs a value. Write ${name}=VALUE, with no spaces around the equals sign.`);
    } else {
      marked.attributes.set(name, value);
    }
  }
  return marked;
}
