// The part of Claude Code's plugin API that Loadline uses. `npm run test:client` checks it against the real client.
import type { Fields } from "../../../src/basics/events.ts";

interface Timer {
  cancel(): void;
}

export interface ModelResult {
  isAnswered: boolean;
  text?: string;
  reason?: "api-error" | "empty-reply" | "aborted" | "nothing-to-fork";
  status?: number | null;
  error?: string;
  model?: string;
  usage?: unknown;
}

interface Block {
  text?: string;
  /** Of a tool call. */
  input?: Fields;
  /** Of its result. */
  content?: string | Block[];
}

export interface Message {
  role: "user" | "assistant";
  content: Block[];
}

/** The client reads a module's source to learn what it calls, so every use is spelt out as `$.noun.method(…)`. */
export interface Client {
  plugin: { root: string };
  clock: { after(ms: number, act: () => void): Timer; every(ms: number, act: () => void): Timer };
  command: {
    list(): Promise<{ name: string; plugin?: string }[]>;
    register(spec: { name: string; description: string; argumentHint?: string }): Promise<unknown>;
  };
  fs: {
    read(path: string, options: { as: "bytes" }): Promise<{ base64: string }>;
    write(path: string, text: string): Promise<void>;
    remove(path: string): Promise<void>;
    exists(path: string): Promise<boolean>;
    stat(path: string): Promise<{ mtimeMs: number }>;
  };
  model: {
    fork(request: { prompt: string }, options: { signal: AbortSignal }): Promise<ModelResult>;
    complete(request: Fields, options: { signal: AbortSignal }): Promise<ModelResult>;
  };
  process: {
    open(request: { argv: string[]; cwd: string; env: Fields }): Promise<{ token: unknown }>;
    send(message: { token: unknown; text: string }): Promise<void>;
    read(child: { token: unknown }): Promise<{ stream?: "stdout" | "stderr"; text?: string }>;
    close(child: { token: unknown }): Promise<void>;
  };
  prompt: {
    read(): Promise<{ text: string }>;
    fill(draft: { text: string }): Promise<{ isFilled: boolean }>;
  };
  session: {
    id(): Promise<string>;
    model(): Promise<string>;
    root(): Promise<string>;
    surfaces(): Promise<string[]>;
    version(): Promise<{ version: string }>;
    info(): Promise<{ transcriptPath: string; state?: { status: string } }>;
    usage(options?: { breakdown: "summary" }): Promise<Fields>;
    messages(form: { as: "api" }): Promise<Message[]>;
    load(conversation: { messages: [] }): Promise<{ id?: string; skip?: string }>;
    waitUntil(work: Promise<unknown>): void;
  };
  ui: { log(text: string): void; invalidate(event: "prompt.attachment"): void };
}

export interface Prompt {
  text: string;
  origin: { kind: string };
  command?: unknown;
  isMeta?: true;
  /** Of the turn that it was typed over. */
  turnId?: string;
  context?: readonly string[];
}

export interface ModelSwitch {
  to_model: string;
  source: "command" | "picker" | "sdk";
  context_tokens: number;
  prompt_cache_warm: boolean;
  cache_ttl: "5m" | "1h";
}

export interface CommandAnswer {
  text?: string;
  /** It goes in no request. */
  isTextDisplayOnly?: true;
  exitCode?: number;
}

/** Each event's input and result. */
interface Events {
  "session.start": [object, unknown];
  "session.end": [{ sessionId: string }, unknown];
  "session.load": [object, unknown];
  "session.measure": [Fields, unknown];
  "session.compact": [{ agentId?: string; trigger?: string; instructions?: string }, unknown];
  "turn.complete": [{ agentId?: string; usage?: unknown }, unknown];
  "prompt.submit": [Prompt, unknown];
  "prompt.attachment": [{ text: string; agentId?: string }, { text: string | null }];
  "command.run": [{ command: string; args: string }, CommandAnswer];
  "classic.SessionStart": [{ source: string; agent_id?: string }, { additionalContext?: string[] }];
  "classic.SubagentStop": [{ agent_type?: string; last_assistant_message?: string }, unknown];
  "classic.PreModelSwitch": [ModelSwitch, { permissionDecision?: string; permissionDecisionReason?: string }];
  "classic.PostModelSwitch": [object, unknown];
}

type Hook<Name extends keyof Events> = (
  $: Client,
  event: Events[Name][0],
  next: ((event: Events[Name][0]) => Promise<Events[Name][1]>) & { signal: AbortSignal },
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(name: Name, matcher: Fields, hook: Hook<Name>): void;
}
