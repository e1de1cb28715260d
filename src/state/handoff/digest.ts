import { wrap } from "comlink";
import type { DigestApi } from "../../../workers/digest.worker.ts";
import type { Digest, DigestOptions } from "../../handoff/digest-types.ts";
import type { SessionFacts } from "../../model/session.ts";
import { isInReach } from "../session/reading.ts";
import { locateSession } from "../session/usage.ts";

/** Builds the session's digest in a worker of its own, which ends with the job and so gives its memory back. */
export async function digestOf(session: SessionFacts, options: DigestOptions = {}): Promise<Digest> {
  const located = await locateSession(session.id);
  if (!located || !isInReach(session))
    throw new Error(
      "This session's transcript is out of reach. Reconnect its folder, unless Claude Code has deleted it.",
    );
  const worker = new Worker(new URL("../../../workers/digest.worker.ts", import.meta.url), { type: "module" });
  const crash = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () =>
      reject(new Error("The digest could not be built. Reload the page and try again.")),
    );
  });
  try {
    return await Promise.race([wrap<DigestApi>(worker)(located.source, located.files, session, options), crash]);
  } finally {
    worker.terminate();
  }
}
