// Keeps one whole version of the site, so that it works offline after a visit.

/** Both are filled in by web/bundle.js. */
declare const VERSION: string;
declare const FILES: string[];
declare const self: ServiceWorkerGlobalScope;

/** Caches belong to the origin, which other sites under other paths may share. */
const PREFIX = `understudy ${self.registration.scope} `;
const CACHE = PREFIX + VERSION;

// A new version waits until the old one's tabs have closed: they may still need its files.
self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

async function store(): Promise<void> {
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(VERSION)) {
    throw new Error("the page on the server belongs to another version");
  }
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put("./", page);
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The page comes from the network when it can, and names the version of everything else. */
async function answer(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  if (request.mode === "navigate") {
    return fetch(request).catch(async () => (await cache.match("./")) ?? Response.error());
  }
  return (await cache.match(request)) ?? fetch(request);
}

export {};
