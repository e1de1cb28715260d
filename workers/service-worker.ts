/// <reference lib="webworker" />
// Keeps the app usable offline. Each release has a cache of its own: Workbox's precache drops the old files as soon as
// one tab updates, which would break the screens that another tab has yet to load.
import { hashText } from "../src/model/hash.ts";

declare const self: ServiceWorkerGlobalScope & { __WB_MANIFEST: { url: string; revision: string | null }[] };

const FILES = self.__WB_MANIFEST;
const CACHE_PREFIX = "loadline-release-";
const OWN_CACHE = CACHE_PREFIX + hashText(JSON.stringify(FILES));

// Some hosts redirect /index.html, and a redirected response can't answer a navigation.
const pathOf = (url: string): string => new URL(url, self.location.href).pathname.replace(/^\/index\.html$/, "/");
const OWN_PATHS = new Set(FILES.map(({ url }) => pathOf(url)));

async function storeRelease(): Promise<void> {
  const cache = await caches.open(OWN_CACHE);
  await cache.addAll([...OWN_PATHS].map((path) => new Request(path, { cache: "no-cache" })));
}

/** Safe once the window that is now loading is the only one, and no newer release is on its way. */
async function dropOtherReleases(loadingId: string): Promise<void> {
  const [names, windows] = await Promise.all([caches.keys(), self.clients.matchAll({ includeUncontrolled: true })]);
  if (windows.some(({ id }) => id !== loadingId) || self.registration.installing || self.registration.waiting) return;
  const others = names.filter((name) => name.startsWith(CACHE_PREFIX) && name !== OWN_CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

async function answer(request: Request, path: string): Promise<Response> {
  const where = OWN_PATHS.has(path) ? { cacheName: OWN_CACHE } : {};
  return (await caches.match(path, { ...where, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(storeRelease()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  if (event.data?.type === "SKIP_WAITING") void self.skipWaiting();
  if (event.data?.type === "LOADED") event.waitUntil(dropOtherReleases((event.source as Client).id));
});

// Anything but the app's own files, the helper's /api/ above all, is left to the browser.
self.addEventListener("fetch", (event) => {
  const path = pathOf(event.request.url);
  if (event.request.method === "GET" && (OWN_PATHS.has(path) || path.startsWith("/assets/")))
    event.respondWith(answer(event.request, path));
});
