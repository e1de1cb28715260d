import { type Entry, isStep, isUserWords } from "./entries.ts";
import type { Recorder } from "./recorder.ts";

/** The live branch, in order, with each subagent's edits and commands after the call that started it. */
export interface Story {
  entries: Entry[];
  rewoundTurns: number;
}

/** `/model opus` says nothing about the work, but `/compact keep the schema` does. */
const isHousekeeping = (entry: Entry): boolean =>
  isUserWords(entry) && entry.how === "local-command" && entry.text.split(/\s+/).length <= 3;

export function storyOf({ entries, branch, agents }: Recorder): Story {
  const main = entries.filter((entry) => !entry.agent);
  const launches = entries.filter(isStep).filter((step) => step.toolKind === "agent");
  const launchOf = new Map(launches.map((step) => [step.started, step]));
  const work = new Map([...agents.keys()].map((agent): [string, Entry[]] => [agent, []]));
  for (const entry of entries) work.get(entry.agent)?.push(entry);

  const following = new Map<Entry, Entry[]>();
  for (const [agent, { startedAt, lastReply }] of agents) {
    const launch = launchOf.get(agent);
    if (launch && !launch.text) launch.text = lastReply;
    // The call names its subagent only once it has returned.
    const anchor = launch ?? main.findLast((entry) => entry.at <= startedAt) ?? main[0];
    if (anchor) following.set(anchor, [...(following.get(anchor) ?? []), ...(work.get(agent) ?? [])]);
  }

  const live = branch.live();
  const waiting = main.filter((entry) => live.has(entry.uuid) && !isHousekeeping(entry)).toReversed();
  const told: Entry[] = [];
  for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
    told.push(entry);
    for (const next of following.get(entry)?.toReversed() ?? []) waiting.push(next);
  }
  const rewound = main.filter((entry) => isUserWords(entry) && entry.how === "prompt" && !live.has(entry.uuid));
  return { entries: told, rewoundTurns: rewound.length };
}
