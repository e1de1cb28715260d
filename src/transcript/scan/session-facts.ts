import type { Call } from "../../basics/call.ts";
import type { EventBody, Fields } from "../../basics/events.ts";
import { canonicalModelId, hasMillionSuffix } from "../../basics/models.ts";
import { noWindowEvidence, type SessionFacts } from "../../basics/session.ts";
import type { EpochMs } from "../../basics/units.ts";
import { type Workplace, workplaceOf, type ResponseLine } from "../calls.ts";
import { readCompactBoundary } from "../events.ts";
import { amountOf, fieldsOf, listOf, nameOf, textOf, timeOf } from "../fields.ts";
import { routeAfter, routeOfResponse } from "../route.ts";
import { asTitle, titleOfPrompt } from "../titles.ts";
import { readQueuedCommand, readUserLine, typedCommandOf } from "../user-lines.ts";
import type { ScanState } from "./scan-state.ts";

/** Folds the main thread's lines, in file order, into a session's facts. */
export class SessionFactsReader {
  readonly facts: SessionFacts;
  readonly #state: ScanState;
  /** The latest response, while it alone can tell whether the turn is open. */
  #undecided: ResponseLine | null = null;

  constructor(earlier: SessionFacts, state: ScanState) {
    this.facts = { ...earlier, windowEvidence: { ...earlier.windowEvidence }, compactions: [...earlier.compactions] };
    this.#state = state;
  }

  assistant(line: ResponseLine, response: Call | undefined): void {
    const { facts } = this;
    const { circumstances } = line;
    const at = this.#note(circumstances, line.at);
    const last = facts.lastRequest;
    // Clients write an interrupted response after the prompt that follows it.
    if (at >= facts.promptedAt) this.#undecided = line;
    if (!response) return;
    if (response.label.copied) [facts.isFork, facts.isBranch] = [true, circumstances.isBranch];
    this.#goOn(at);
    if (response.context === 0) return;

    const { inputKey: key, input, cacheWrite5m, cacheWrite1h, cacheRead, output, context, webSearches } = response;
    const { model, fast, usGeo } = response.label;
    if (last && last.model !== model && canonicalModelId(last.model) !== canonicalModelId(model)) this.#forgetWindow();
    this.#requestModel(circumstances.requestedModel);
    const replacesEstimate = last?.key === response.requestKey;
    const sentAt = last && (last.key === key || replacesEstimate) ? last.sentAt : this.#sentAt(at);
    // oxfmt-ignore
    facts.lastRequest = {
      input, cacheWrite5m, cacheWrite1h, cacheRead, output, webSearches, key, sentAt, at, model, context, fast, usGeo,
    };
    facts.route ||= routeOfResponse(line.messageId, circumstances.requestedModel || model);
    if (facts.startContext === null || (replacesEstimate && facts.startContext === last?.context))
      facts.startContext = context;
    facts.opening ||= this.#state.command;
    facts.changedBy = null;
    facts.windowEvidence.peak = Math.max(facts.windowEvidence.peak, context);
    facts.windowEvidence.peakSinceAutoCompaction = Math.max(facts.windowEvidence.peakSinceAutoCompaction, context);

    // In a mixed write the newest part is the short-lived one.
    if (cacheWrite5m + cacheWrite1h > 0) facts.cacheLifetime = cacheWrite5m > 0 ? "5m" : "1h";
    else if (circumstances.cacheRequested === "5m" || circumstances.cacheRequested === "1h")
      facts.cacheLifetime = circumstances.cacheRequested;
  }

  /** Brings `turnOpen` up to date. That may parse a response, so it waits until the bytes are about to go. */
  settle(): void {
    if (this.#undecided) this.#setTurn(continuesTurn(this.#undecided));
  }

  user(line: Fields): void {
    this.#said(readUserLine(line), this.#place(line));
  }

  attachment(line: Fields, attachment: Fields): void {
    if (attachment.type === "queued_command") this.#said(readQueuedCommand(attachment), this.#place(line));
    if (attachment.type === "model") this.#requestModel(nameOf(fieldsOf(attachment.identity).modelId));
  }

  system(line: Fields): void {
    const { facts } = this;
    facts.branch = nameOf(line.gitBranch) || facts.branch;
    if (line.subtype === "turn_duration" || line.subtype === "stop_hook_summary") this.#setTurn(false);
    if (line.subtype === "local_command") this.#state.command = "";
    if (line.subtype !== "compact_boundary") return;
    const uuid = textOf(line.uuid) || textOf(line.timestamp);
    // A later compaction may write earlier lines again.
    if (facts.compactions.some((known) => known.uuid === uuid)) return;
    const { automatic, before } = readCompactBoundary(line);
    facts.compactions.push({ uuid, at: this.#place(line), automatic, before });
    facts.changedBy = "compaction";
    if (automatic && before)
      Object.assign(facts.windowEvidence, { autoCompactedAt: before, peakSinceAutoCompaction: 0 });
  }

  /** Returns false for a type that it doesn't know. */
  bookkeeping(line: Fields): boolean {
    const { facts } = this;
    switch (line.type) {
      case "custom-title":
        return this.#title("customTitle", line);
      case "ai-title":
        return this.#title("aiTitle", line);
      case "agent-name":
        return this.#title("agentName", line);
      case "api-request-route":
        facts.route = routeAfter(facts.route, line);
        return true;
      case "cost-state":
        facts.clientCostUsd = amountOf(line.totalCostUSD) ?? facts.clientCostUsd;
        return true;
      case "relocated":
        facts.relocatedTo = textOf(line.relocatedCwd) || facts.relocatedTo;
        return true;
      case "last-prompt":
        if (line.explicit === true && /^[0-]+$/.test(textOf(line.leafUuid)) && facts.lastRequest)
          facts.changedBy ??= "rewind";
        return true;
      case "queue-operation":
        // In a fork this precedes the copied history, and so tells the fork from its parent.
        facts.startedAt ||= timeOf(line.timestamp);
        return true;
      default:
        return false;
    }
  }

  /** It is written again at every turn, and masking takes long. */
  #title(name: "customTitle" | "aiTitle" | "agentName", line: Fields): true {
    if (line[name] !== this.facts[name]) this.facts[name] = asTitle(line[name]);
    return true;
  }

  #said(said: EventBody, at: EpochMs): void {
    const { facts } = this;
    // A compaction writes earlier lines again, and they say nothing of the present.
    const isNew = at >= (facts.lastRequest?.sentAt ?? 0);
    if (said.kind === "prompt") {
      facts.opening ||= titleOfPrompt(said.text);
      facts.promptedAt = Math.max(facts.promptedAt, at);
      if (isNew) this.#setTurn(true);
      this.#goOn(at);
    }
    if (said.kind !== "injected" || said.source === "meta") return;
    if (isNew) this.#setTurn(said.source === "task-notification" || said.source === "teammate");
    if (said.source === "command" || said.source === "shell") facts.promptedAt = Math.max(facts.promptedAt, at);
    // A command names the session only if the model answers it.
    this.#state.command = said.source === "command" && !facts.opening ? titleOfPrompt(typedCommandOf(said.text)) : "";
  }

  #setTurn(isOpen: boolean): void {
    this.facts.turnOpen = isOpen;
    this.#undecided = null;
  }

  #goOn(at: EpochMs): void {
    const { facts } = this;
    if (facts.clientCostUsd !== null) facts.clientTotal = { usd: facts.clientCostUsd, at };
    facts.clientCostUsd = null;
  }

  /** A request goes out as soon as the last of its input is there. */
  #sentAt(answeredAt: EpochMs): EpochMs {
    return Math.min(answeredAt, Math.max(this.#state.inputAt, this.facts.lastRequest?.at ?? 0) || answeredAt);
  }

  #place(line: Fields): EpochMs {
    return this.#note(workplaceOf(line), timeOf(line.timestamp));
  }

  #note(place: Workplace, at: EpochMs): EpochMs {
    const { facts } = this;
    facts.cwd ||= place.cwd;
    facts.branch = place.branch || facts.branch;
    facts.clientVersion = place.clientVersion || facts.clientVersion;
    facts.headless = place.headless ?? facts.headless;
    facts.startedAt ||= at;
    facts.lastAt = Math.max(facts.lastAt, at);
    return at;
  }

  #requestModel(model: string): void {
    if (!model) return;
    if (hasMillionSuffix(this.facts.requestedModel) && !hasMillionSuffix(model)) this.#forgetWindow();
    this.facts.requestedModel = model;
  }

  #forgetWindow(): void {
    this.facts.windowEvidence = noWindowEvidence();
  }
}

const ANNOUNCES =
  /:$|(?:^|[.!\n] ?)(?:(?:Now,? l|L)et me (?!know)|Now (?:I(?:'ll| need to)|add|update|fix|create|write) )(?:[^.!?\n]|\.\w)*\.?$/;
const LONGEST_ANNOUNCEMENT = 200;

function continuesTurn({ outcome: { stopReason }, content }: ResponseLine): boolean {
  if (stopReason) return stopReason === "tool_use" || stopReason === "pause_turn";
  // Old clients often wrote no stop reason. There, text most likely ends the turn, unless it announces what follows.
  const { type, text } = fieldsOf(listOf(content()).at(-1));
  return type !== "text" || ANNOUNCES.test(textOf(text).trimEnd().slice(-LONGEST_ANNOUNCEMENT));
}
