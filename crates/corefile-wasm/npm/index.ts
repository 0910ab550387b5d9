// Gives the engine's functions their types, and calls them once their code is loaded.

import * as engine from "./generated/engine.js";
import type {
  CheckOptions,
  CodeList,
  Explanation,
  ImageOptions,
  ImageReport,
  MigrateOptions,
  Plan,
  PlanOptions,
  ReleaseInfo,
  Report,
  Route,
  RouteComparison,
  RouteOptions,
} from "./generated/types.js";
import { loadEngine, loadLater } from "./load.js";

export type * from "./generated/types.js";

/** Unlike a check, a migration always has a source release and an output. */
export type MigrationReport = Report & Required<Pick<Report, "from" | "output">>;

/** Repairs a Corefile, or a document that holds one, for another release. */
export async function migrate(text: string, options: MigrateOptions): Promise<MigrationReport> {
  return call(() => engine.migrate(text, options));
}

/** Says whether a release starts with a Corefile as it is. */
export async function check(text: string, options: CheckOptions): Promise<Report> {
  return call(() => engine.check(text, options));
}

/** Says which block and which plugin answer a name on a release. */
export function route(text: string, options: RouteOptions & { release: string }): Promise<Route>;
/** Says where a name goes before and after a migration, and whether that is the same. */
export function route(text: string, options: RouteOptions & { to: string }): Promise<RouteComparison>;
export async function route(text: string, options: RouteOptions): Promise<Route | RouteComparison> {
  return call(() => engine.route(text, options));
}

/** Says which release an image reference holds, and which reference to use for a target. */
export async function image(reference: string, options?: ImageOptions): Promise<ImageReport> {
  return call(() => engine.image(reference, options));
}

/** Previews what a cluster's own upgrade does to CoreDNS, and lists the steps to take. */
export async function plan(text: string, options: PlanOptions): Promise<Plan> {
  return call(() => engine.plan(text, options));
}

/** Lists every code that a finding can have. */
export function explain(): Promise<CodeList>;
/** Explains a code, or the code of a finding's id. */
export function explain(code: string): Promise<Explanation>;
export async function explain(code?: string): Promise<CodeList | Explanation> {
  const name = await call(() => engine.readCode(code));
  // The prose is long and few callers want it, so it is not in the wasm.
  const { schema, codes } = await import("./generated/codes.js").catch((cause: unknown) => {
    throw new Error(`corefile-migrate could not load its explanations: ${cause}`, { cause });
  });
  if (name === undefined) return { schema, codes: codes.map(({ code, topic, summary }) => ({ code, topic, summary })) };
  return { schema, codes: structuredClone(codes.filter(({ code }) => code === name)) };
}

/** The CoreDNS releases that the engine knows, oldest first. */
export async function releases(): Promise<ReleaseInfo[]> {
  return call(() => engine.releases());
}

/** The seldom run code, once a call has needed it. */
let later: WebAssembly.Module | undefined;

async function call<Answer>(ask: () => Answer): Promise<Answer> {
  await loadEngine();
  try {
    return ask();
  } catch (cause) {
    // A call that is cut short never frees its memory, so no instance is used after a failure.
    renewInstance();
    if (!isCrash(cause)) throw cause;
    if (!later) {
      // Reaching code that is not loaded is a trap too. No call has side effects, so it can be made again.
      later = await loadLater();
      renewInstance();
      return call(ask);
    }
    const message = "corefile-migrate stopped on this input, most likely for lack of memory. Further calls will work.";
    throw new Error(`${message} (${cause})`, { cause });
  }
}

function renewInstance(): void {
  engine.__wbg_reset_state();
  // Once the engine runs, `initSync` ignores its argument and gives the instance's exports.
  if (later) new WebAssembly.Instance(later, { first: { ...engine.initSync({ module: later }) } });
}

/** Rust traps when it cannot have more memory, or panics. The JavaScript engine's own limits give a `RangeError`. */
function isCrash(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}
