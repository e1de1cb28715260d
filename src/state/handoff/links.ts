import { type Accessor, createMemo, createRoot } from "solid-js";
import { linksAmong, type SessionLink } from "../../handoff/link.ts";
import { titleOf } from "../../model/session.ts";
import { allSessions } from "../engine.ts";

/** Every handoff that was continued, newest first. A link stays the same object while other things change. */
export const handoffLinks: Accessor<SessionLink[]> = createRoot(() => {
  // A link rests on how sessions began and what they are called, which a new request doesn't change.
  const sessions = createMemo(allSessions, [], {
    equals: (before, now) =>
      before.length === now.length &&
      now.every((one, index) => {
        const was = before[index]!;
        return (
          one === was ||
          (one.id === was.id &&
            one.startedAt === was.startedAt &&
            one.opening === was.opening &&
            titleOf(one) === titleOf(was))
        );
      }),
  });
  return createMemo((known: SessionLink[]) => {
    const byNext = new Map(known.map((link) => [link.next, link]));
    return linksAmong(sessions()).map((link) =>
      byNext.get(link.next)?.source === link.source ? byNext.get(link.next)! : link,
    );
  }, []);
});
