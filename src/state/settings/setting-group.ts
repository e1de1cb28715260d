import { type Accessor, createMemo, createRoot } from "solid-js";
import * as v from "valibot";
import { messageOf } from "../../display/format.ts";
import { CONFIG_FILE } from "../../protocol/helper-files.ts";
import { signalsByFolder } from "../engine.ts";
import { editConfig } from "../helper/connection.ts";
import { createStored } from "./stored.ts";

type Fields = Record<string, v.GenericSchema>;
export type ValuesOf<F extends Fields> = { [Key in keyof F]: v.InferOutput<F[Key]> };

export interface SettingGroup<Values> {
  values: Accessor<Values>;
  defaults: Values;
  /** Resolves to why the change was refused, or null. */
  change(patch: Partial<Values>): Promise<string | null>;
  /** Back to the defaults: these settings, or all. */
  reset(keys?: (keyof Values)[]): Promise<string | null>;
  /** Whether the helper's `config.json` sets this, and so outranks the page. */
  isInConfig(key: keyof Values): boolean;
}

/** The helper's config.json, as the granted folder holds it. */
export const helperConfig = createRoot(() =>
  createMemo(
    () => Object.values(signalsByFolder()).find(({ notes }) => notes[CONFIG_FILE])?.notes[CONFIG_FILE] ?? {},
    {},
    {
      equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
    },
  ),
) as Accessor<Record<string, unknown>>;

/** Settings with one schema each, default included. Only what the user changed is stored. */
export function createSettingGroup<F extends Fields>(
  name: string,
  fields: F,
  conflictOf: (values: ValuesOf<F>) => string | null = () => null,
): SettingGroup<ValuesOf<F>> {
  const [chosen, setChosen] = createStored(name, v.record(v.string(), v.unknown()), {});
  const defaults = v.parse(v.object(fields), {}) as ValuesOf<F>;
  const validOf = (raw: Record<string, unknown>): Partial<ValuesOf<F>> =>
    Object.fromEntries(
      Object.entries(fields)
        .filter(([key, schema]) => raw[key] !== undefined && v.is(schema, raw[key]))
        .map(([key, schema]) => [key, v.parse(schema, raw[key])]),
    ) as Partial<ValuesOf<F>>;
  const fromConfig = createRoot(() => createMemo(() => validOf(helperConfig())));
  const values = createRoot(() => createMemo(() => ({ ...defaults, ...validOf(chosen()), ...fromConfig() })));
  const isInConfig = (key: keyof F): boolean => key in fromConfig();

  const store = async (patch: Record<string, unknown>): Promise<string | null> => {
    const shared = Object.entries(patch).filter(([key]) => isInConfig(key));
    const problem = shared.length > 0 ? await editConfig(Object.fromEntries(shared)).then(() => null, messageOf) : null;
    if (!problem) setChosen({ ...chosen(), ...patch });
    return problem;
  };
  return {
    values,
    defaults,
    isInConfig,
    async change(patch) {
      const issue = Object.entries(patch).flatMap(([key, value]) => v.safeParse(fields[key]!, value).issues ?? [])[0];
      return issue?.message ?? conflictOf({ ...values(), ...patch }) ?? store(patch);
    },
    reset: (keys = Object.keys(fields)) => store(Object.fromEntries(keys.map((key) => [key, undefined]))),
  };
}
