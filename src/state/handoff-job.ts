// Having the helper write or save a handoff. The helper keeps each job, so a reload or another tab finds it again.
import { createEffect, createSignal, onCleanup } from "solid-js";
import { SECOND } from "../basics/units.ts";
import { HelperOutOfReach } from "../browser/helper-client.ts";
import type { HandoffJob, WrittenHandoff } from "../engine/helper-api.ts";
import type { HandoffContent } from "../handoff/shell/command.ts";
import { messageOf } from "../text/format.ts";
import { askHelper, helperState } from "./helper.ts";

/** Still true once the helper is back. */
const CUT_OFF: HandoffJob = { state: "failed", problem: "The helper stopped before the handoff was saved." };

const [jobs, setJobs] = createSignal<ReadonlyMap<string, HandoffJob | null>>(new Map());
const setJob = (session: string, job: HandoffJob | null): void => void setJobs(new Map(jobs()).set(session, job));
/** The sessions whose request this tab is waiting on. Its answer says how the job ended. */
const awaited = new Map<string, { isCancelled: boolean }>();

export const handoffJobOf = (session: string): HandoffJob | null => jobs().get(session) ?? null;

/** Never rejects: the job says how it went. An empty `project` stands for the session's own. */
export async function runHandoff(session: string, project: string, content: HandoffContent): Promise<void> {
  const [place, request] = [{ session, project: project || undefined }, { isCancelled: false }];
  awaited.set(session, request);
  setJob(session, { state: "running", startedAt: Date.now() });
  try {
    const written: WrittenHandoff =
      "document" in content
        ? { ...(await askHelper("saveHandoff", { ...place, text: content.document })), costUsd: null, problem: null }
        : await askHelper("writeHandoff", { ...place, ...content });
    setJob(session, { state: "written", written });
  } catch (error) {
    if (request.isCancelled) setJob(session, { state: "cancelled" });
    else setJob(session, error instanceof HelperOutOfReach ? CUT_OFF : { state: "failed", problem: messageOf(error) });
  } finally {
    awaited.delete(session);
  }
}

export async function cancelHandoff(session: string): Promise<void> {
  if (awaited.has(session)) awaited.get(session)!.isCancelled = true;
  // A failure is ignored: a helper that has stopped has no job left to cancel.
  await askHelper("cancelHandoff", { session }).catch(() => null);
}

/** Finds a job that this tab didn't start, and follows it to its end, while the calling component is shown. */
export function watchHandoffJob(session: string): void {
  async function look(): Promise<void> {
    const known = handoffJobOf(session);
    if (awaited.has(session) || (helperState() !== "connected" && known?.state !== "running")) return;
    const found = await askHelper("handoffJob", { session }).catch(() => null);
    if (awaited.has(session) || handoffJobOf(session) !== known) return;
    // An old failure is not shown again, but a handoff that was paid for is.
    const isWorthShowing = found?.state === "running" || (found?.state === "written" && !known);
    if (isWorthShowing || known?.state === "running") setJob(session, found ?? CUT_OFF);
  }
  createEffect(() => helperState() === "connected" && void queueMicrotask(look));
  const timer = setInterval(() => document.hidden || void look(), SECOND);
  onCleanup(() => clearInterval(timer));
}
