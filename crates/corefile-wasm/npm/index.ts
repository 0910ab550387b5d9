// Loads the engine on the first call, and gives its functions their types.

import init, * as engine from "./generated/engine.js";
import type {
  CheckOptions,
  ImageOptions,
  ImageReport,
  MigrateOptions,
  Plan,
  PlanOptions,
  ReleaseInfo,
  Report,
} from "./generated/types.js";

export type * from "./generated/types.js";

/** Unlike a check, a migration always has a source release and an output. */
export type MigrationReport = Report & Required<Pick<Report, "from" | "output">>;

/** Repairs a Corefile, or a document that holds one, for another release. */
export async function migrate(text: string, options: MigrateOptions): Promise<MigrationReport> {
  await load();
  return engine.migrate(text, options);
}

/** Says whether a release starts with a Corefile as it is. */
export async function check(text: string, options: CheckOptions): Promise<Report> {
  await load();
  return engine.check(text, options);
}

/** Says which release an image reference holds, and which reference to use for a target. */
export async function image(reference: string, options?: ImageOptions): Promise<ImageReport> {
  await load();
  return engine.image(reference, options);
}

/** Previews what a cluster's own upgrade does to CoreDNS, and lists the steps to take. */
export async function plan(text: string, options: PlanOptions): Promise<Plan> {
  await load();
  return engine.plan(text, options);
}

/** The CoreDNS releases that the engine knows, oldest first. */
export async function releases(): Promise<ReleaseInfo[]> {
  await load();
  return engine.releases();
}

let loading: Promise<unknown> | undefined;

function load(): Promise<unknown> {
  loading ??= init({ module_or_path: wasm() }).catch((cause: unknown) => {
    // The network may be back by the next call.
    loading = undefined;
    throw new Error(`corefile-migrate could not load its WebAssembly module: ${cause}`, { cause });
  });
  return loading;
}

/** The little of Node that is used. */
interface Process {
  getBuiltinModule?(name: "node:fs"): { readFileSync(url: URL): BufferSource };
}

async function wasm(): Promise<BufferSource | Response> {
  // Bundlers know this form, and copy the file.
  const url = new URL("./generated/engine_bg.wasm", import.meta.url);
  // Node cannot fetch a file, and an import of its file system would trip a bundler for browsers.
  const node = (globalThis as { process?: Process }).process;
  const files = url.protocol === "file:" ? node?.getBuiltinModule?.("node:fs") : undefined;
  return files ? files.readFileSync(url) : fetch(url);
}
