import type { SessionContext } from "../session-context.ts";
import { ContextLog } from "./context-log.ts";

export const explainFolds = (): { contextLog: ContextLog } => ({ contextLog: new ContextLog() });

export type ExplainContext = SessionContext<ReturnType<typeof explainFolds>>;
