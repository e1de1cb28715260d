// The page's state without a browser. The workers' own scripts run in this thread, behind real message channels.
import { expect, onTestFinished, vi } from "vitest";
import { MemorySource } from "../support/memory-source.ts";

const world = vi.hoisted(() => ({ databases: new Map(), disks: new Map(), loading: Promise.resolve(), worker: null }));

// Node would get Solid's build for servers, in which nothing reacts.
vi.mock("solid-js", () => import("solid-js/dist/solid.js"));
vi.mock("comlink", async (original) => {
  const comlink = await original();
  return { ...comlink, expose: (api, port = world.worker.inside) => comlink.expose(api, port) };
});
vi.mock("idb-keyval", () => ({
  createStore: (name) => () => world.databases.get(name) ?? world.databases.set(name, new Map()).get(name),
  get: async (key, store) => structuredClone(store().get(key)),
  // A handle must keep its methods.
  set: async (key, value, store) => void store().set(key, value.source ? value : structuredClone(value)),
  del: async (key, store) => void store().delete(key),
  delMany: async (keys, store) => keys.forEach((key) => store().delete(key)),
  clear: async (store) => store().clear(),
  keys: async (store) => [...store().keys()],
  values: async (store) => [...store().values()],
  entries: async (store) => structuredClone([...store()]),
}));
vi.mock("../../src/browser/handle-source.ts", () => ({
  HandleSource: function ({ disk, path }) {
    const [source, inDisk] = [world.disks.get(disk), (inner) => [path, inner].filter(Boolean).join("/")];
    return path ? { list: (inner) => source.list(inDisk(inner)), open: (inner) => source.open(inDisk(inner)) } : source;
  },
}));
vi.mock("../../src/browser/engine-api.ts", async (original) => {
  const { engineApi } = await original();
  return { engineApi: (engine, stored) => engineApi((world.worker.engine = engine), stored) };
});

/** A config folder, or the folder at `path` in one, as the picker gives it. */
export class Handle {
  kind = "directory";

  constructor(disk = crypto.randomUUID(), path = "") {
    Object.assign(this, { disk, path, name: path.split("/").at(-1) || ".claude" });
    if (!world.disks.has(disk)) world.disks.set(disk, new MemorySource());
  }

  get files() {
    return world.disks.get(this.disk);
  }

  save(...sessions) {
    for (const session of sessions) this.files.write(session.path, session.text, session.at);
    return this;
  }

  write(path, fields) {
    this.files.write(path, JSON.stringify(fields));
  }

  async resolve(other) {
    return other.disk === this.disk && other.path.startsWith(this.path) ? [] : null;
  }

  async queryPermission() {
    return "granted";
  }
}

let serial = 0;

function workerClass(workers) {
  return class extends EventTarget {
    constructor(url) {
      super();
      const { port1, port2 } = new MessageChannel();
      Object.assign(this, { name: /(\w+)\.worker/.exec(url)[1], outside: port1, inside: port2 });
      port1.addEventListener("message", ({ data }) => this.dispatchEvent(new MessageEvent("message", { data })));
      workers.add(this);
      // Each start runs the script afresh, and one at a time, so that `expose` knows whose it is.
      world.loading = world.loading.then(async () => {
        world.worker = this;
        const script = `../../workers/${this.name}.worker.ts?start=${(serial += 1)}`;
        if (workers.has(this)) await import(/* @vite-ignore */ script);
      });
    }

    postMessage(message, transfers) {
      this.outside.postMessage(message, transfers);
    }

    terminate() {
      workers.delete(this);
      this.outside.close();
      this.engine?.stop();
    }
  };
}

const keptIn = (items) =>
  Object.setPrototypeOf(items, {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => void (items[key] = value),
    removeItem: (key) => void delete items[key],
  });

/** One profile of a browser. Each `open` is a page load, which takes the place of the one before. */
export function newBrowser() {
  const [workers, channels, notifications, storage] = [new Set(), [], [], {}];
  const close = async () => {
    for (const worker of workers) worker.terminate();
    for (const channel of channels.splice(0)) channel.close();
    vi.clearAllTimers();
    await world.loading;
  };
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { now } = Date;
  const { BroadcastChannel } = globalThis;
  onTestFinished(async () => {
    await close();
    world.databases.clear();
    Date.now = now;
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  async function open(hash = "", more = {}) {
    await close();
    const events = new EventTarget();
    const globals = {
      window: globalThis,
      self: globalThis,
      addEventListener: events.addEventListener.bind(events),
      dispatchEvent: events.dispatchEvent.bind(events),
      document: Object.assign(new EventTarget(), { documentElement: { dataset: {}, style: { setProperty() {} } } }),
      location: { search: "", hash, host: "page.invalid" },
      history: { pushState: go, replaceState: go },
      navigator: { platform: "Linux", locks: { request: (_name, _options, hold) => hold({}) } },
      localStorage: keptIn(storage),
      matchMedia: () => new EventTarget(),
      showDirectoryPicker: () => Promise.reject(new DOMException("Cancelled", "AbortError")),
      Worker: workerClass(workers),
      BroadcastChannel: class extends BroadcastChannel {
        constructor(name) {
          super(name);
          channels.push(this);
        }
      },
      Notification: class extends EventTarget {
        static permission = "granted";
        constructor(title, options) {
          super();
          notifications.push(Object.assign(this, { title, ...options }));
        }
        close() {
          this.isClosed = true;
        }
      },
      ...more,
    };
    for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
    vi.resetModules();
    const page = {};
    for (const load of Object.values(import.meta.glob("../../src/state/*.ts"))) Object.assign(page, await load());
    await page.startState();

    const workersNamed = (name) => [...workers].filter((worker) => worker.name === name);
    /** Waits until all that is on disk has been read and stored. */
    const upToDate = async () => {
      await page.engine().refresh();
      await until(() => {
        const { loaded, saving, folders } = page.indexStatus();
        return loaded && !saving && page.folders().every(({ id }) => folders[id]?.phase === "current");
      });
    };
    return Object.assign(page, {
      upToDate,
      workersNamed,
      crash: (name) => workersNamed(name)[0].dispatchEvent(new Event("error")),
      titles: () => notifications.map(({ title }) => title),
      notifications,
      async grant(handle) {
        vi.stubGlobal("showDirectoryPicker", async () => handle);
        await page.chooseFolder();
        await upToDate();
      },
      /** Moves the clock on, as sleep does. */
      skip(time) {
        const before = Date.now;
        Date.now = () => before() + time;
        document.dispatchEvent(new Event("visibilitychange"));
      },
    });
  }
  return { open, storage, databases: world.databases };
}

function go(_state, _title, href) {
  location.hash = href;
}

export const poll = (read) => expect.poll(read, { interval: 5 });
export const until = (holds) => poll(() => Boolean(holds())).toBe(true);

/** A page that has read a folder with these sessions. */
export async function pageWith(...sessions) {
  const [browser, folder] = [newBrowser(), new Handle().save(...sessions)];
  const page = await browser.open();
  await page.grant(folder);
  return { browser, folder, page };
}

/** Runs `create` as a component would. */
export async function mount(create) {
  const { createRoot } = await import("solid-js");
  return createRoot((unmount) => ({ ...create(), unmount }));
}
