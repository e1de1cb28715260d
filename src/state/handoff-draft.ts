// A session's handoff before it is saved. It follows the session until the user edits it.
import { type Accessor, batch, createEffect, createMemo, createSignal } from "solid-js";
import * as v from "valibot";
import { hashText } from "../basics/hash.ts";
import type { SessionSummary } from "../basics/session.ts";
import { type Milliseconds, SECOND } from "../basics/units.ts";
import { withProject } from "../handoff/digest-text.ts";
import type { HandoffSource } from "../handoff/document.ts";
import { applyChanges, isEmptied } from "../handoff/edits/changes.ts";
import { EditLog, logEdit, maskedLog, replay } from "../handoff/edits/edit-log.ts";
import { editTexts, type Part } from "../handoff/edits/edit.ts";
import { messageOf } from "../text/format.ts";
import { maskSecrets } from "../text/secrets/masker.ts";
import { createDigester } from "./digester.ts";
import { draftAt } from "./drafts.ts";
import { createEditing, type Editing } from "./editing.ts";
import { helperState } from "./helper.ts";
import { createCleanupSignal, createTimer } from "./reactive.ts";
import { isInReach } from "./session.ts";
import { settings } from "./settings.ts";

/** A busy session changes several times a second, and each build reads all of it. */
const FOLLOW_PAUSE: Milliseconds = 3 * SECOND;
const TYPING_PAUSE: Milliseconds = 300;

const Built = v.object({
  handoff: v.string(),
  record: v.string(),
  source: v.custom<HandoffSource>((source) => source instanceof Object),
  isMasked: v.boolean(),
  /** Hashes of the options that it was built with, and of how far the session had come. */
  options: v.number(),
  progress: v.number(),
});
type Built = v.InferOutput<typeof Built>;

const Choices = v.object({
  purpose: v.string(),
  /** For a project that is no longer where the session had it. */
  project: v.nullable(v.string()),
  /** Saved as it stands, with no model. */
  isInstant: v.boolean(),
});
type Choices = v.InferOutput<typeof Choices>;

/** With a log and no `edited`, the edits are still to be made again on a new build. */
const Stored = v.object({ ...Choices.entries, log: v.nullable(EditLog), edited: v.nullable(Built) });
type Stored = v.InferOutput<typeof Stored>;

const UNTOUCHED: Stored = { purpose: "", project: null, isInstant: false, log: null, edited: null };

export interface HandoffDraft {
  /** With the user's edits. Undefined until it is built. */
  digest: Accessor<Pick<Built, "handoff" | "record" | "source"> | undefined>;
  /** Whether it is what the user has asked for, so that it can be sent or saved. */
  isReady: Accessor<boolean>;
  problem: Accessor<string | null>;
  retry(): void;
  choices: Accessor<Choices>;
  choose(patch: Partial<Choices>): void;
  editing: Editing<Part>;
  isEdited: Accessor<boolean>;
  discard(): void;
  /** Whether the session has gone on since the user's edits. */
  isOutdated: Accessor<boolean>;
  /** Makes the same edits to the session as it is now. */
  catchUp(): void;
}

/** A text that was built unmasked is never stored, since masking it now would miss what only its origin gives away. */
const storable = (draft: Stored): Stored => ({
  ...draft,
  purpose: maskSecrets(draft.purpose),
  ...(!draft.edited?.isMasked && { edited: null, log: draft.log && maskedLog(draft.log) }),
});

const movedTo = (built: Built, project: string | null): Built =>
  project === null
    ? built
    : { ...built, handoff: withProject(built.handoff, project), source: { ...built.source, project } };

const optionsFor = (purpose: string): number =>
  hashText(JSON.stringify([settings().digestBudget, settings().maskSecrets, purpose.trim()]));

/** For one session. Another needs a draft of its own. */
export function createHandoffDraft(session: Accessor<SessionSummary>): HandoffDraft {
  const { id } = session();
  const kept = draftAt(`session:${id}`, Stored);
  const draft = (): Stored => kept.value() ?? UNTOUCHED;
  const keep = (next: Stored): void =>
    next.log || next.purpose || next.isInstant || next.project !== null
      ? kept.keep(id, next, storable(next))
      : kept.discard();

  const options = createMemo(() => optionsFor(draft().purpose));
  // Unlike the revision, this is the same after a reload and after the helper restarts.
  const progress = createMemo(() => hashText(`${session().size} ${session().activeAt}`));
  const [fresh, setFresh] = createSignal<Built & { hasGitStatus: boolean }>();
  const built = createMemo((last?: Built) => {
    const now = draft().edited ?? (draft().log ? last : fresh());
    return kept.value() === undefined || (now && !now.isMasked && settings().maskSecrets) ? undefined : now;
  });
  const isReady = (): boolean => built()?.options === options() && Boolean(draft().edited || !draft().log);

  const editing = createEditing(
    (): [Stored, Built | undefined] => [draft(), built()],
    ([before]) => keep({ ...draft(), log: before.log, edited: before.edited }),
    ([before, base], part: Part, typed, extent) => {
      if (!base) return { elsewhere: 0, left: 0 };
      const edit = editTexts(movedTo(base, before.project), part, typed, { mask: base.isMasked, extent });
      const said = applyChanges(before.purpose, edit.changes).text;
      const purpose = isEmptied(said) ? "" : said;
      const fits = base.options === optionsFor(before.purpose);
      const edited = { ...base, ...edit.texts, options: fits ? optionsFor(purpose) : base.options };
      keep({ ...draft(), purpose, edited, log: logEdit(before.log, edit, base.isMasked) });
      return edit;
    },
  );

  const digestOf = createDigester();
  const [isBuilding, setBuilding] = createSignal(false);
  const [failure, setFailure] = createSignal<{ attempt: string; message: string }>();
  const hasHelper = (): boolean => helperState() === "connected";
  /** A build that failed is tried again once any of this has changed. */
  const attempt = (): string => [options(), progress(), isInReach(session()), hasHelper()].join();
  const problem = createMemo(() => (failure()?.attempt === attempt() ? failure()!.message : null));

  async function build(): Promise<void> {
    const { digestBudget: budget, maskSecrets: mask } = settings();
    const basis = { options: options(), progress: progress(), isMasked: mask };
    const [tried, hasGitStatus] = [attempt(), hasHelper()];
    setBuilding(true);
    try {
      const { handoff, record, source } = await digestOf(session(), { budget, mask, purpose: draft().purpose.trim() });
      const { log, edited } = draft();
      const next = { ...basis, handoff, record, source };
      if (editing.isTyping()) return;
      batch(() => {
        setFresh({ ...next, hasGitStatus });
        if (log && edited?.options !== options()) keep({ ...draft(), edited: { ...next, ...replay(next, log, mask) } });
      });
    } catch (error) {
      setFailure({ attempt: tried, message: messageOf(error) });
    } finally {
      setBuilding(false);
    }
  }

  /** How long to wait before the next build. Null if none is due. */
  const pause = createMemo((): Milliseconds | null => {
    if (kept.value() === undefined || isBuilding() || editing.isTyping() || problem()) return null;
    if (!isReady()) return built() ? TYPING_PAUSE : 0;
    if (draft().log) return null;
    // Only the helper can ask git.
    if (hasHelper() && !fresh()?.hasGitStatus) return 0;
    return fresh()?.progress === progress() ? null : FOLLOW_PAUSE;
  });
  createEffect(() => {
    options();
    if (pause() !== null) createTimer().start(build, pause()!);
  });

  // The user may have committed in another window.
  const doubtGitStatus = (): void => void setFresh((last) => last && { ...last, hasGitStatus: false });
  addEventListener("focus", doubtGitStatus, { signal: createCleanupSignal() });

  const project = createMemo(() => draft().project);
  return {
    digest: createMemo(() => built() && movedTo(built()!, project())),
    isReady,
    // What is on show stays good while the transcript is out of reach.
    problem: () => (isReady() ? null : problem()),
    retry: () => void setFailure(),
    choices: draft,
    choose: (patch) => keep({ ...draft(), ...patch }),
    editing,
    isEdited: () => draft().log !== null,
    discard: () => editing.undoably(() => keep({ ...draft(), log: null, edited: null })),
    isOutdated: () => isInReach(session()) && (draft().edited?.progress ?? progress()) !== progress(),
    catchUp: () => editing.undoably(() => keep({ ...draft(), edited: null })),
  };
}
