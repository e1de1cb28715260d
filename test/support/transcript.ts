// Builds transcripts in Claude Code's own format, so that a test shows its input.
let serial = 0;

export const START = Date.parse("2026-12-01T09:00:00Z");

export function usage({ input = 0, write = 0, write1h = 0, read = 0, output = 0, ...more } = {}) {
  return {
    input_tokens: input,
    cache_creation_input_tokens: write + write1h,
    cache_read_input_tokens: read,
    output_tokens: output,
    cache_creation: { ephemeral_5m_input_tokens: write, ephemeral_1h_input_tokens: write1h },
    ...more,
  };
}

export class Transcript {
  lines = [];
  /** The uuid that the next line hangs from. Set it to an earlier one to rewind. */
  leaf = null;
  #taken = 0;

  constructor({
    id = "session-1",
    cwd = "/home/dev/shop",
    branch = "main",
    model = "claude-opus-5",
    at = START,
    agent = "",
  } = {}) {
    Object.assign(this, { id, cwd, branch, model, at, agent });
  }

  get path() {
    const session = `projects/${this.cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${this.id}`;
    return this.agent ? `${session}/subagents/agent-${this.agent}.jsonl` : `${session}.jsonl`;
  }

  get text() {
    return this.lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  }

  /** The text added since this was last called, for appending to a file. */
  takeNew() {
    const fresh = this.text.slice(this.#taken);
    this.#taken += fresh.length;
    return fresh;
  }

  /** A new session that starts with copies of these lines. */
  fork(id) {
    const lines = this.lines.map((line) => ({ ...line, sessionId: id, requestSessionId: this.id }));
    return Object.assign(new Transcript({ id, at: this.at }), { lines, leaf: this.leaf });
  }

  wait(milliseconds) {
    this.at += milliseconds;
    return this;
  }

  /** A conversation line, one second after the last. */
  line(fields) {
    const uuid = `uuid-${(serial += 1)}`;
    this.at += 1000;
    this.lines.push({
      parentUuid: this.leaf,
      isSidechain: this.agent !== "",
      ...(this.agent && { agentId: this.agent }),
      ...fields,
      uuid,
      timestamp: new Date(this.at).toISOString(),
      entrypoint: fields.entrypoint ?? "cli",
      cwd: this.cwd,
      sessionId: this.id,
      version: "2.1.358",
      gitBranch: this.branch,
    });
    this.leaf = uuid;
    return this;
  }

  /** A line outside the conversation, such as a title. */
  bookkeeping(fields) {
    this.lines.push(fields);
    return this;
  }

  prompt(text, more = {}) {
    return this.line({ type: "user", message: { role: "user", content: text }, origin: { kind: "human" }, ...more });
  }

  attachment(attachment, rendered) {
    return this.line({ attachment, type: "attachment", ...(rendered && { rendered: [{ content: rendered }] }) });
  }

  /** One response, a line per block. */
  respond(blocks, counts = { input: 10, output: 5 }, stopReason = "end_turn") {
    const number = (serial += 1);
    for (const block of blocks) {
      const message = {
        id: `msg_${number}`,
        role: "assistant",
        model: this.model,
        content: [block],
        stop_reason: stopReason,
        usage: usage(counts),
      };
      this.line({ message, requestId: `req_${number}`, type: "assistant" });
    }
    return this;
  }

  reply(text, counts) {
    return this.respond([{ type: "text", text }], counts);
  }

  /** A tool call, and its result unless `result` is null. */
  tool(name, input, { result = "ok", failed = false, record, counts } = {}) {
    const id = `toolu_${(serial += 1)}`;
    this.respond([{ type: "tool_use", id, name, input }], counts, "tool_use");
    if (result === null) return this;
    const content = [{ tool_use_id: id, type: "tool_result", content: result, ...(failed && { is_error: true }) }];
    return this.line({ type: "user", message: { role: "user", content }, toolUseResult: record });
  }

  compact({ before = 150_000, trigger = "manual", summary = "The story so far." } = {}) {
    const compactMetadata = { trigger, preTokens: before };
    this.line({
      parentUuid: null,
      logicalParentUuid: this.leaf,
      type: "system",
      subtype: "compact_boundary",
      compactMetadata,
    });
    return this.line({ type: "user", message: { role: "user", content: summary }, isCompactSummary: true });
  }
}

/** Transcripts as the files of a config folder: `{ path: text }`. */
export const filesOf = (...transcripts) => Object.fromEntries(transcripts.map((one) => [one.path, one.takeNew()]));
