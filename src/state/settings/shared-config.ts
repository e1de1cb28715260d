import { type Accessor, createEffect, createMemo, createSignal, on } from "solid-js";
import { messageOf } from "../../display/format.ts";
import { readSharedConfig, type SharedConfig } from "../../probe/shared-config.ts";
import { editConfig } from "../helper/connection.ts";
import { settings } from "./main.ts";
import { helperConfig } from "./setting-group.ts";
import { zoneSettings } from "./zones.ts";

export interface SharedConfigState {
  /** What the status line goes by. */
  values: Accessor<SharedConfig>;
  /** The page's own choices that the status line can't see. */
  onlyInPage: Accessor<Record<string, unknown>>;
  /** Resolves to why the change was refused, or null. An undefined value removes its key. */
  change(patch: Record<string, unknown>): Promise<string | null>;
}

/** config.json as the status line reads it. An edit shows at once, so that the next one builds on it. */
export function createSharedConfig(): SharedConfigState {
  const [pending, setPending] = createSignal<Record<string, unknown>>({});
  let writing = 0;
  let queue: Promise<unknown> = Promise.resolve();
  createEffect(on(helperConfig, () => writing === 0 && setPending({})));
  const values = createMemo(() => readSharedConfig({ ...helperConfig(), ...pending() }).values);
  const onlyInPage = createMemo(() => {
    const shared: Record<string, unknown> = { ...values() };
    const own = Object.entries({ ...settings(), ...zoneSettings(), ...pending() });
    const differs = ([key, value]: [string, unknown]): boolean =>
      key in shared && value !== undefined && JSON.stringify(value) !== JSON.stringify(shared[key]);
    return Object.fromEntries(own.filter(differs));
  });
  return {
    values,
    onlyInPage,
    async change(patch) {
      setPending({ ...pending(), ...patch });
      writing += 1;
      const written = queue.then(() => editConfig(patch)).then(() => null, messageOf);
      queue = written;
      const problem = await written;
      writing -= 1;
      if (problem) setPending({});
      return problem;
    },
  };
}
