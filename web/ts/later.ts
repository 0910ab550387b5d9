// Loads the second wasm file, with the code that checking and migrating do not need: see src/later.rs.

export interface LaterCode {
  loadLater(): Promise<void>;
  hasLater(): boolean;
}

/** `first` is what the running module exports. The second adds its functions to that one's table. */
export function laterCode(address: URL, first: WebAssembly.ModuleImports): LaterCode {
  let loading: Promise<void> | undefined;
  let isLoaded = false;

  async function load(): Promise<void> {
    await WebAssembly.instantiate(await (await fetch(address)).arrayBuffer(), { first });
    isLoaded = true;
  }

  return {
    hasLater: () => isLoaded,
    loadLater() {
      loading ??= load().catch((error: unknown) => {
        loading = undefined;
        throw error;
      });
      return loading;
    },
  };
}
