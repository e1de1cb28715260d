// The shape of every request. Nothing that the page sends becomes a program or an option.
import * as v from "valibot";
import type { InputOf, RequestName } from "../../src/engine/helper-api.ts";
import { ContentRecord } from "../../src/engine/ledger/content-record.ts";
import { ForgottenRecord } from "../../src/engine/ledger/forgotten.ts";
import { LONGEST_QUERY } from "../../src/basics/search.ts";
import { isFullPath } from "../../src/settings/rules.ts";
import { SETTINGS } from "../../src/settings/table.ts";

// The only values from outside that reach `claude`'s command line. Neither can be taken for an option.

const SessionId = v.pipe(v.string(), v.regex(/^\w[\w-]{0,127}$/, "That is not a session id."));
const { accepts, wants } = SETTINGS.handoffModel.rule;
const ModelName = v.custom<string>(accepts, `Enter ${wants}.`);

const Nothing = v.strictObject({});
const Offset = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Path = v.pipe(v.string(), v.maxLength(4096), v.excludes("\0", "A path can't hold a NUL."));
const OfSession = v.strictObject({ session: SessionId });
const Destination = {
  session: SessionId,
  project: v.optional(v.pipe(Path, v.check(isFullPath, "Give the full path."))),
};
const ConfigKey = v.pipe(
  v.string(),
  v.regex(/^[a-z][a-zA-Z0-9]{0,63}$/, "That is not the name of a setting."),
  v.notValue("claudePath", "claudePath names a program, so only you can set it, in config.json."),
);

export const INPUTS: { [Name in RequestName]: v.GenericSchema<unknown, InputOf<Name>> } = {
  hello: Nothing,
  refresh: v.strictObject({ thorough: v.boolean() }),
  report: Nothing,
  stat: v.strictObject({ path: Path }),
  read: v.strictObject({ path: Path, start: Offset, end: Offset }),
  search: v.strictObject({
    query: v.pipe(v.string(), v.maxLength(LONGEST_QUERY)),
    jobs: v.array(v.strictObject({ paths: v.array(Path), from: Offset, firstCall: Offset })),
  }),
  contents: v.strictObject({
    coverage: v.omit(ContentRecord, ["packed", "unpackedSize"]),
    folder: v.string(),
    cwd: v.string(),
    paths: v.array(Path),
    mixes: v.array(v.strictTuple([v.string(), v.array(Offset)])),
    earlier: v.nullable(ContentRecord),
  }),
  editConfig: v.strictObject({ set: v.record(ConfigKey, v.unknown()), remove: v.array(ConfigKey) }),
  sessions: Nothing,
  forget: v.strictObject(ForgottenRecord.entries),
  forgetProject: v.strictObject({ project: Offset, age: v.nullable(Offset), keep: v.array(Offset) }),
  forgetEverything: v.strictObject({ age: v.nullable(Offset) }),
  gitStatus: OfSession,
  writeHandoff: v.strictObject({ ...Destination, model: ModelName, digest: v.string(), tail: v.string() }),
  handoffJob: OfSession,
  cancelHandoff: OfSession,
  saveHandoff: v.strictObject({ ...Destination, text: v.string() }),
  listHandoffs: Nothing,
  readHandoff: v.strictObject({ project: Path, fileName: Path }),
  editHandoff: v.strictObject({ project: Path, fileName: Path, text: v.string(), modifiedAt: v.number() }),
  startWarm: v.strictObject({ session: SessionId, duration: v.number() }),
  stopWarm: OfSession,
};
