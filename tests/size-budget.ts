// Holds a download to its budget. One that misses it is held to the size that the manual admits to.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** `name` opens its row in docs/performance.md, whose next cell is the size in kB. */
export function assertSize(name: string, bytes: number, budget: number) {
  const manual = readFileSync(new URL("../docs/performance.md", import.meta.url), "utf8");
  const row = manual.split("\n").find((line) => line.startsWith(`| ${name} | `)) ?? "";
  const said = `${name}: ${bytes} bytes gzipped, of a budget of ${budget}. The manual says: ${row}`;
  console.log(said);
  assert.equal(bytes > budget, row.includes("**missed**"), said);
  assert.ok(bytes <= Math.max(budget, Number.parseInt(row.split("|")[2] ?? "", 10) * 1000), said);
}
