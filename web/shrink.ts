// What makes the first visit smaller than the compilers leave it. docs/performance.md says what each step is worth.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";
import { minify } from "terser";

/** CodeMirror's commands import its parser framework. None that we use calls it, but it does not say that it is inert. */
export const inertParser: Plugin = {
  name: "inert-parser",
  setup: (build) =>
    build.onResolve({ filter: /^@lezer\// }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
      sideEffects: false,
    })),
};

export async function minifyAgain(script: string): Promise<string> {
  return (await minify(script, { module: true, compress: { passes: 2 } })).code ?? script;
}

/** wasm-bindgen ends each import's name with a hash, which does not compress. A number of the same length does. */
export function numberImports(gluePath: string, wasmPath: string): void {
  const hashes = /(?<=__wbg_\w+_)[0-9a-f]{16}/g;
  const known = [...new Set(readFileSync(gluePath, "latin1").match(hashes))];
  const number = (hash: string) =>
    known.includes(hash) ? String(known.indexOf(hash)).padStart(hash.length, "0") : hash;
  for (const path of [gluePath, wasmPath]) {
    writeFileSync(
      path,
      readFileSync(path, "latin1").replace(/__wbg_\w+/g, (name) => name.replace(hashes, number)),
      "latin1",
    );
  }
}

/** A fifth smaller than the gzip that static hosts offer. `ts/app.ts` unpacks it. */
export function packWithXz(path: string): Buffer {
  return execFileSync("xz", [
    "--stdout",
    "--threads=1",
    "--check=crc32",
    "--lzma2=preset=9e,dict=2MiB,lc=4,pb=0",
    path,
  ]);
}
