// Keeps the site working offline. Pages are asked of the network first, so a new catalog is seen at the next visit.

declare const self: ServiceWorkerGlobalScope;

/** The page is wanted most when DNS is down, and then a request hangs rather than fails. */
const PATIENCE_MS = 3000;

const { scope } = self.registration;
const cachePrefix = `corefile-migrate ${scope} `;
const cacheName = cachePrefix + SITE_VERSION;

self.addEventListener("install", (event) => {
  event.waitUntil(keepFiles().then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  event.waitUntil(dropOlderCaches().then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const [address = ""] = event.request.url.split(/[?#]/);
  const path = address.slice(scope.length).replace(/^(index\.html)?$/, "./");
  if (address.startsWith(scope) && SITE_FILES.includes(path)) event.respondWith(answer(event.request, path));
});

/** The first visit leaves out the later code, which the page may never ask for. */
async function keepFiles(): Promise<void> {
  const paths = SITE_FILES.filter((path) => path !== LATER_PATH && path !== HELP_PATH);
  const requests = paths.map((path) => new Request(path, { cache: isHashed(path) ? "default" : "no-cache" }));
  await (await caches.open(cacheName)).addAll(requests);
}

async function fetchAndKeep(request: Request, path: string): Promise<Response> {
  const response = await fetch(request);
  if (response.ok) {
    await (await caches.open(cacheName)).put(path, response.clone());
  }
  return response;
}

async function answer(request: Request, path: string): Promise<Response> {
  const kept = await caches.match(path, { cacheName });
  if (!kept) return fetchAndKeep(request, path);
  if (isHashed(path)) return kept;
  const fresh = fetch(request, { cache: "no-cache" }).then((response) => (response.status < 400 ? response : kept));
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.catch(() => kept), late]);
}

async function dropOlderCaches(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
}

function isHashed(path: string): boolean {
  return path.startsWith("assets/");
}

export {};
