import type { FolderReport, FolderStatus } from "../basics/folder.ts";
import { type Milliseconds, SECOND, type Timer } from "../basics/units.ts";
import { decodeEvents } from "../engine/event-frames.ts";
import type { Feed, FolderEvent, FolderListener, Pace } from "../engine/feed.ts";
import { FEED_HEARTBEAT, FEED_PATH, FEED_PROTOCOL } from "../engine/helper-api.ts";
import { messageOf } from "../text/format.ts";
import { greet, HELPER_FAULTS, request } from "./helper-client.ts";

const RETRY_AFTER: Milliseconds = 2 * SECOND;
const LONGEST_SILENCE: Milliseconds = 3 * FEED_HEARTBEAT;
/** The first frame holds all of history, and may cross a tunnel. Nothing counts as live until it is there. */
const LONGEST_START: Milliseconds = 45 * SECOND;
const NO_FILES = { filesRead: 0, filesFound: 0, filesFailed: 0 };

/** A WebSocket, since a stream would take one of the six connections that all of an origin's tabs share. */
export class HelperFeed implements Feed {
  readonly #secret: string;
  readonly #emit: FolderListener;
  readonly #prepare: () => Promise<unknown>;
  #pace: Pace;
  #line: AbortController | null = null;
  #socket: WebSocket | null = null;
  #timer: Timer;
  #isCaughtUp = false;
  #isStopped = false;

  /** `prepare` runs at each connection, before the helper sends its history. */
  constructor(secret: string, emit: FolderListener, pace: Pace, prepare: () => Promise<unknown>) {
    [this.#secret, this.#emit, this.#pace, this.#prepare] = [secret, emit, pace, prepare];
    void this.#connect();
  }

  async refresh(thorough: boolean): Promise<void> {
    // A failure is ignored here, since the socket reports a helper that is gone.
    await request(this.#secret, "refresh", { thorough }).catch(() => null);
    if (!this.#line) await this.#connect();
  }

  setPace(pace: Pace): void {
    this.#pace = pace;
    if (pace.paused) this.#hangUpIfPaused();
    else if (!this.#line) void this.#connect();
    else if (this.#socket?.readyState === WebSocket.OPEN) this.#sendPace();
  }

  report(): Promise<FolderReport> {
    return request(this.#secret, "report", {}).catch(() => ({
      files: 0,
      bytes: 0,
      problems: [],
      unknownLineTypes: [],
    }));
  }

  stop(): void {
    this.#hangUp();
    this.#isStopped = true;
  }

  async #connect(): Promise<void> {
    if (this.#isStopped) return;
    this.#hangUp();
    const { signal } = (this.#line = new AbortController());
    // A failed WebSocket gives no reason, and Firefox delays the next one by up to a minute: see
    // `kWSReconnectMaxDelay` in its netwerk/protocol/websocket/WebSocketChannel.cpp.
    const problem = await greet(this.#secret)
      .then(this.#prepare)
      .then(() => null, messageOf);
    if (signal.aborted) return;
    if (problem !== null) return this.#fail(problem);

    const socket = (this.#socket = new WebSocket(`ws://${location.host}${FEED_PATH}`, [FEED_PROTOCOL, this.#secret]));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => this.#sendPace(), { signal });
    socket.addEventListener("message", ({ data }) => this.#receive(data as ArrayBuffer), { signal });
    socket.addEventListener("close", () => this.#fail(HELPER_FAULTS.unreachable), { signal });
    this.#expectMore(LONGEST_START);
  }

  #receive(frame: ArrayBuffer): void {
    let events: FolderEvent[];
    try {
      events = decodeEvents(frame);
    } catch {
      return this.#fail(HELPER_FAULTS.mismatched);
    }
    for (const event of events) {
      this.#emit(event);
      if (event.kind === "status") this.#isCaughtUp = ["current", "unreachable"].includes(event.status.phase);
    }
    this.#expectMore(LONGEST_SILENCE);
    this.#hangUpIfPaused();
  }

  #expectMore(within: Milliseconds): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(HELPER_FAULTS.unreachable), within);
  }

  #sendPace(): void {
    this.#socket?.send(JSON.stringify({ pollSeconds: this.#pace.pollSeconds }));
  }

  #fail(problem: string): void {
    this.#hangUp();
    const status: FolderStatus = { phase: "unreachable", ...NO_FILES, problem };
    this.#emit({ kind: "status", status });
    if (!this.#pace.paused) this.#timer = setTimeout(() => void this.#connect(), RETRY_AFTER);
  }

  /** A read that has begun is finished first. Each new connection starts with all that the helper knows, so none is missed. */
  #hangUpIfPaused(): void {
    if (this.#pace.paused && this.#isCaughtUp) this.#hangUp();
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    this.#line?.abort();
    this.#socket?.close();
    [this.#line, this.#socket, this.#isCaughtUp] = [null, null, false];
  }
}
