// Fetches the app's script and its wasm side by side, once.

import type { start } from "./app.ts";

export const LOAD_FAILURE =
  "The playground could not be loaded. It needs WebAssembly and a browser of 2024 or later. " +
  "Check the connection, then reload the page.";

let loading: ReturnType<typeof start> | undefined;

/** `site` is the address of the folder that holds index.html. */
export function load(site: string): ReturnType<typeof start> {
  loading ??= fetchApp(site).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function fetchApp(site: string): ReturnType<typeof start> {
  const [app, wasm]: [{ start: typeof start }, Response, unknown] = await Promise.all([
    import(new URL(APP_PATH, site).href),
    fetch(new URL(WASM_PATH, site)),
    // The script imports these, but would ask for them only once it has arrived itself.
    Promise.all(LIBRARY_PATHS.map((path) => import(new URL(path, site).href))),
  ]);
  return app.start(wasm, new URL(LATER_PATH, site));
}
