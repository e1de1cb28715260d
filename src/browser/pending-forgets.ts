// What the helper has yet to forget, of work that the page never saw and so can't name. It holds nothing readable.
import { createStore, del, delMany, entries, get, set } from "idb-keyval";
import * as v from "valibot";
import { hashText } from "../basics/hash.ts";
import type { InputOf } from "../engine/helper-api.ts";
import { messageOf } from "../text/format.ts";
import { HelperOutOfReach } from "./helper-client.ts";

const NAME = "loadline-pending-forgets";
const NOT_ERASED = "The history that you asked to forget can't be erased.";
const store = createStore(NAME, "forgets");

const Pending = v.object({
  version: v.literal(1),
  /** A hash of the project's path, or null for everything. */
  project: v.nullable(v.number()),
  /** A hash of the secret of the one helper that it is meant for, or null for whichever connects. */
  helper: v.nullable(v.number()),
  /** When the user asked. Null only in records of an earlier release. */
  at: v.nullable(v.number()),
});
type Pending = v.InferOutput<typeof Pending>;
type Ask = <Name extends "forgetProject" | "forgetEverything">(name: Name, input: InputOf<Name>) => Promise<unknown>;

async function allPending(): Promise<[key: string, Pending][]> {
  const stored: [string, unknown][] = await entries<string, unknown>(store).catch(() => []);
  return stored.filter((entry): entry is [string, Pending] => v.is(Pending, entry[1]));
}

const add = (project: number | null, helper: number | null): Promise<void> =>
  set(crypto.randomUUID(), { version: 1, project, helper, at: Date.now() } satisfies Pending, store);

export const addPendingProject = (project: string): Promise<void> => add(hashText(project), null);

/** Takes the place of the pending projects. `secret` is null if the page has no helper. */
export async function addPendingEverything(secret: string | null): Promise<void> {
  const replaced = (await allPending()).flatMap(([key, { project }]) => (project === null ? [] : key));
  if (secret) await add(null, hashText(secret));
  await delMany(replaced, store);
}

/**
 * `heldSessions` gives the keys of the page's sessions. What it has of a forgotten project is new, or restored.
 * Resolves to why a project is still pending, or null. That must not stop the feed: a helper that can't write its
 * index still forgets the project in memory. If it can't erase everything, this rejects.
 */
export async function sendPending(
  secret: string,
  ask: Ask,
  heldSessions: () => Promise<number[]>,
): Promise<string | null> {
  const due = (await allPending()).filter(([, { helper }]) => helper === null || helper === hashText(secret));
  if (due.length === 0) return null;
  const keep = due.some(([, { project }]) => project !== null) ? await heldSessions() : [];
  // Everything goes first, since it also erases the helper's record of what is forgotten.
  due.sort(([, a], [, b]) => (a.project ?? 0) - (b.project ?? 0));
  return navigator.locks.request(NAME, {}, async () => {
    let problem: string | null = null;
    for (const [key, { project, at }] of due) {
      // Another tab may have sent it.
      if (!(await get(key, store))) continue;
      const age = at === null || at > Date.now() ? null : Date.now() - at;
      try {
        await (project === null ? ask("forgetEverything", { age }) : ask("forgetProject", { project, age, keep }));
        await del(key, store);
      } catch (error) {
        if (error instanceof HelperOutOfReach) throw error;
        problem = messageOf(error);
        if (project === null) throw new Error(`${NOT_ERASED} ${problem}`, { cause: error });
      }
    }
    return problem;
  });
}
