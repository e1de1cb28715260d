import { requests } from "../src/explain/requests/request-table.ts";
import { subagentTree } from "../src/explain/tools/subagents.ts";
import { toolCalls, toolTotals } from "../src/explain/tools/tool-table.ts";
import { Conversation, type ConversationContext } from "../src/explain/turns/conversation.ts";
import { entryText } from "../src/explain/turns/entry-text.ts";
import { search } from "../src/explain/turns/search.ts";
import { findEntry, transcriptPage } from "../src/explain/turns/transcript-page.ts";
import { explainFolds, explainQuestions } from "./explain-api.ts";

export type SessionFolds = ReturnType<typeof explainFolds> & { conversation: Conversation };

export const sessionFolds = (): SessionFolds => ({ ...explainFolds(), conversation: new Conversation() });

export const sessionQuestions = {
  ...explainQuestions,
  /** Waits for the pass over the files. False if there are none to read. */
  isRead: async (context: ConversationContext): Promise<boolean> => (await context.folds(), context.paths.length > 0),
  requests,
  toolCalls,
  toolTotals,
  subagentTree,
  transcriptPage,
  entryText,
  findEntry,
  search,
};

export type SessionQuestions = typeof sessionQuestions;
