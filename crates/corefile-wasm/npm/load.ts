// Loads each of the two wasm files once, when it is first needed.

import init from "./generated/engine.js";

// Bundlers know this form of an address, and copy the file.
export const loadEngine = once(() =>
  init({ module_or_path: read(new URL("./generated/engine_bg.wasm", import.meta.url)) }),
);

export const loadLater = once(async () => {
  const file = await read(new URL("./generated/later.wasm", import.meta.url));
  return WebAssembly.compile(file instanceof Response ? await file.arrayBuffer() : file);
});

function once<Loaded>(load: () => Promise<Loaded>): () => Promise<Loaded> {
  let loading: Promise<Loaded> | undefined;
  return () => {
    loading ??= load().catch((cause: unknown) => {
      // The network may be back by the next call.
      loading = undefined;
      throw new Error(`corefile-migrate could not load its WebAssembly module: ${cause}`, { cause });
    });
    return loading;
  };
}

/** The little of Node that is used. */
interface Process {
  getBuiltinModule?(name: "node:fs"): { readFileSync(url: URL): BufferSource };
}

async function read(url: URL): Promise<BufferSource | Response> {
  // Node cannot fetch a file, and an import of its file system would trip a bundler for browsers.
  const node = (globalThis as { process?: Process }).process;
  const files = url.protocol === "file:" ? node?.getBuiltinModule?.("node:fs") : undefined;
  return files ? files.readFileSync(url) : fetch(url);
}
