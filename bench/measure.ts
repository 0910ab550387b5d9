// Times commands and calls. Rivals take turns, so that a busy moment hits both.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const GNU_TIME = "/usr/bin/time";

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median milliseconds of each task, over `rounds` turns of `calls` calls. */
export async function race(tasks: (() => unknown)[], rounds: number, calls = 1): Promise<number[]> {
  const samples: number[][] = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const start = performance.now();
      for (let call = 0; call < calls; call++) await task();
      samples[index]?.push((performance.now() - start) / calls);
    }
  }
  return samples.map(median);
}

/** A task that runs a command to its end. Status 1 is a verdict; anything higher is a fault. */
export function command([program = "", ...args]: string[]): () => void {
  return () => {
    const { status, error } = spawnSync(program, args, { stdio: "ignore" });
    if (status === null || status > 1) throw error ?? new Error(`${program} exited with ${status}`);
  };
}

/** The command's peak resident memory in MiB, where GNU time is installed. */
export function peakMemory(words: string[]): number {
  if (!existsSync(GNU_TIME)) return Number.NaN;
  const { stderr } = spawnSync(GNU_TIME, ["-f", "%M", ...words], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}
