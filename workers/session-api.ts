import type { SessionContext } from "../src/explain/session-context.ts";
import { explainFolds, explainQuestions } from "./explain-api.ts";

export type SessionFolds = ReturnType<typeof explainFolds>;

export const sessionFolds = (): SessionFolds => ({ ...explainFolds() });

export const sessionQuestions = {
  ...explainQuestions,
  paths: ({ paths }: SessionContext<SessionFolds>): string[] => paths,
};

export type SessionQuestions = typeof sessionQuestions;
