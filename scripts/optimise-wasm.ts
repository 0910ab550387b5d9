// Makes a wasm file smaller, in place, and splits it in two, where a wasm-opt that works is on PATH.

import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { split } from "./split-wasm.ts";

/** The oldest that is known to work. 116 cannot read the table instructions that wasm-bindgen writes. */
const OLDEST_VERSION = 121;
/** Rebuilds the control flow, which lets the optimiser find more. */
const ROUND = ["--flatten", "--rereloop", "-Oz", "-Oz"];
const FLAGS = [
  "-Oz",
  ...ROUND,
  ...ROUND,
  // The lowest addresses are the far end of Rust's stack.
  "--low-memory-unused",
  "--zero-filled-memory",
  // Copies of one generic function compress best side by side. The Makefile keeps the names for this.
  "--reorder-functions-by-name",
  "--debuginfo",
  "--strip-producers",
  // Inlining saves nothing, and the result compresses worse.
  "--skip-pass=inlining-optimizing",
  // These make the file smaller and the download larger: they break up the repeats that gzip does better on.
  "--skip-pass=memory-packing",
  "--skip-pass=merge-similar-functions",
  "--skip-pass=local-cse",
];
const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-sign-ext"];

/** The functions whose names match `canWait` go to `laterPath`. */
export function optimise(path: string, laterPath: string, canWait: RegExp): void {
  const version = installedVersion();
  if (version !== undefined && version >= OLDEST_VERSION) {
    execFileSync("wasm-opt", [...FLAGS, ...FEATURES, path, "--output", path], { stdio: "inherit" });
    split(path, laterPath, canWait, FEATURES);
    return;
  }
  const reason = version === undefined ? "it is not on PATH" : `version ${version} is older than ${OLDEST_VERSION}`;
  console.warn(`Building without wasm-opt, since ${reason}. The module works the same, and is larger.`);
  leaveWhole(laterPath);
}

/** Writes an empty module, so that the loaders need not know whether there was a split. */
export function leaveWhole(laterPath: string): void {
  writeFileSync(laterPath, "\0asm\x01\0\0\0");
}

function installedVersion(): number | undefined {
  const answer = spawnSync("wasm-opt", ["--version"], { encoding: "utf8" });
  const digits = answer.status === 0 ? /version (\d+)/.exec(answer.stdout)?.[1] : undefined;
  return digits ? Number(digits) : undefined;
}
