// The full page: it alone reads the address, keeps the work across a reload, and installs the service worker.

import { unpack } from "./link.ts";
import { LOAD_FAILURE, load } from "./load.ts";

const site = new URL(".", location.href).href;
const storageKey = `corefile-migrate ${site}`;

async function main(container: HTMLElement): Promise<void> {
  const open = await load(site);
  const query = new URLSearchParams(location.search);
  const link = await takeLink();
  container.replaceChildren();
  const playground = open(container, {
    embedded: false,
    pageUrl: site,
    saved: withStorage((storage) => storage.getItem(storageKey)),
    source: query.get("from"),
    target: query.get("to"),
    link,
  });

  addEventListener("hashchange", async () => {
    const link = await takeLink();
    if (link) playground.follow(link);
  });
  const save = () =>
    withStorage((storage) => {
      const work = playground.save();
      // Work that is over the quota must not come back as older work.
      storage.removeItem(storageKey);
      storage.setItem(storageKey, work);
    });
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => document.hidden && save());

  // For a visitor who comes back, the service worker completes the offline copy.
  if (navigator.serviceWorker?.controller) fetch(new URL(LATER_PATH, site)).catch(() => {});
  // Plain HTTP has no service workers, and the page works without one.
  navigator.serviceWorker?.register("sw.js").catch(() => {});
}

/** Takes the link out of the address, where it would go stale and override later edits on a reload. */
async function takeLink(): Promise<string | null> {
  const link = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  return link ? unpack(link) : null;
}

/** Storage can be full or forbidden. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function failure(text: string): HTMLElement {
  const message = document.createElement("p");
  message.className = "failure";
  message.role = "alert";
  message.textContent = text;
  return message;
}

const container = document.querySelector("main");
if (container) {
  main(container).catch(() => container.replaceChildren(failure(LOAD_FAILURE)));
  addEventListener("error", ({ error }) => {
    if (!(error instanceof WebAssembly.RuntimeError) || document.querySelector(".failure")) return;
    container.before(failure("The playground has stopped, so its result is out of date. Copy your text, then reload."));
  });
}
