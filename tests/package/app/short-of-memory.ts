// Run under a cap on wasm memory. It asks for too much several times, and prints what each call gave.

import { migrate } from "corefile-migrate";

async function outcome(blocks: number): Promise<string> {
  const text = Array.from({ length: blocks }, (_, n) => `z${n} {\n proxy . 192.0.2.1\n}\n`).join("");
  return migrate(text, { from: "1.3.1", to: "1.11.3" }).then(({ verdict }) => verdict, String);
}

const [LARGE, TOO_LARGE] = [30_000, 300_000];
for (const blocks of [LARGE, TOO_LARGE, LARGE]) console.log(await outcome(blocks));
// Calls that were already waiting get the fresh instance too.
console.log((await Promise.all([outcome(TOO_LARGE), outcome(LARGE)])).join("\n"));
