import type { SessionFacts } from "../../model/session.ts";

/** An id is a file's name from any system, so only its plain characters are kept. */
export const reportFileName = ({ id }: Pick<SessionFacts, "id">): string =>
  `loadline-session-${id.replace(/[^\w-]/g, "_").slice(0, 8)}.md`;
