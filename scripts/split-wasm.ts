// Moves some functions, and all that only they call, into a second wasm file, which is loaded when it is needed.

import { execFileSync } from "node:child_process";
import { devNull } from "node:os";

/** Must match the loaders: the second module imports its memory and its table from the first under this name. */
const NAMESPACE = "first";

interface CallGraph {
  callees: Map<string, string[]>;
  /** Those that JavaScript or a function pointer can reach. */
  roots: string[];
}

/** `canWait` matches the names of functions, which `path` must still have. Neither result has them. */
export function split(path: string, laterPath: string, canWait: RegExp, features: string[]): void {
  const { callees, roots } = callGraph(path, features);
  const needed = new Set(roots.filter((name) => !canWait.test(name)));
  for (const caller of needed) {
    for (const callee of callees.get(caller) ?? []) if (!canWait.test(callee)) needed.add(callee);
  }
  const later = [...callees.keys()].filter((name) => !needed.has(name));
  const outputs = ["--primary-output", path, "--secondary-output", laterPath];
  const linking = ["--no-placeholders", "--import-namespace", NAMESPACE];
  execFileSync("wasm-split", [path, ...features, ...outputs, ...linking, "--split-funcs", later.join()]);
}

/** Reads wasm-opt's drawing of the calls. It fills exports grey and imports turquoise, and rounds pointers' targets. */
function callGraph(path: string, features: string[]): CallGraph {
  const flags = [path, ...features, "--print-call-graph", "--output", devNull];
  const drawing = execFileSync("wasm-opt", flags, { encoding: "utf8", maxBuffer: 1 << 26 });
  const graph: CallGraph = { callees: new Map(), roots: [] };
  for (const [, name = "", callee, style = ""] of drawing.matchAll(/^ {2}"([^"]+)" (?:-> "([^"]+)"|\[(.*)\])/gm)) {
    if (!graph.callees.has(name)) graph.callees.set(name, []);
    if (callee) graph.callees.get(name)?.push(callee);
    if (/gray|turquoise|rounded/.test(style)) graph.roots.push(name);
  }
  return graph;
}
