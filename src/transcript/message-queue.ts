// A message typed during a turn waits in a queue. Old clients record it only as it enters and leaves.
import type { EventBody, Fields, LineLocation, TranscriptEvent } from "../basics/events.ts";
import { isAtLeast } from "../basics/text.ts";
import type { Bytes } from "../basics/units.ts";
import { textOf } from "./fields.ts";
import { readQueuedCommand } from "./user-lines.ts";

/** From this version on, a `queued_command` attachment records the message, and `remove` can also mean withdrawn. */
const FIRST_WITH_ATTACHMENTS = "2.1.98";

interface LocatedEvent {
  event: TranscriptEvent;
  where: LineLocation;
}

const isOldClient = (version: string): boolean => version !== "" && !isAtLeast(version, FIRST_WITH_ATTACHMENTS);
const textIn = (event: EventBody): string => ("text" in event ? event.text : "");

/** Follows one file's queue. */
export class MessageQueue {
  #waiting: LocatedEvent[] = [];
  /** The texts passed on in this turn. A client just before the change may write an attachment as well. */
  #delivered: string[] = [];
  #version = "";
  #lastLine = "";
  #wasDequeued = false;
  #answeredAt: Bytes = 0;
  /** Out of the queue, and not written yet. A compaction may come in between. */
  #leaving: LocatedEvent[] = [];

  /** What the user has typed since Claude's last response, and Claude has not been given yet. */
  get unsent(): string[] {
    return [...this.#leaving, ...this.#waiting]
      .filter(({ event, where }) => event.kind === "prompt" && where.offset > this.#answeredAt)
      .map(({ event }) => textIn(event))
      .filter((text) => !text.startsWith("/"));
  }

  /** Takes each line with its event, and returns what joins the conversation there, if anything. */
  next(line: Fields, event: TranscriptEvent | null, where: LineLocation): LocatedEvent | null {
    if (line.type === "queue-operation") return this.#operate(line, event, where);
    if (!event || event.agent) return event && { event, where };
    this.#version = textOf(line.version) || this.#version;
    this.#lastLine = event.uuid;
    if (event.kind === "prompt" || event.kind === "injected") this.#leaving = [];
    if (event.kind === "response") this.#answeredAt = where.offset;
    if (event.kind === "prompt" && !event.midTurn) {
      // A prompt that did not come from the queue shows that it was empty, as after a restart.
      if (!this.#wasDequeued) this.#waiting = [];
      this.#wasDequeued = false;
      this.#delivered = [];
    }
    const repeated = line.attachment ? this.#delivered.indexOf(textIn(event)) : -1;
    if (repeated < 0) return { event, where };
    this.#delivered.splice(repeated, 1);
    return { event: { ...event, kind: "link" }, where };
  }

  #operate(line: Fields, event: TranscriptEvent | null, where: LineLocation): LocatedEvent | null {
    if (event) this.#waiting.push({ event, where });
    // The user took the messages back to edit them.
    if (line.operation === "popAll") this.#waiting = this.#waiting.filter((each) => each.event.kind !== "prompt");
    if (line.operation === "dequeue") {
      // It will be written as an ordinary line.
      this.#wasDequeued = true;
      this.#leaving = [this.#take(() => true) ?? []].flat();
    }
    if (line.operation !== "remove") return null;
    // Newer clients say which one. Slash commands wait for the end of the turn.
    const named = textOf(line.content) && textIn(readQueuedCommand({ prompt: line.content }));
    const taken = (named && this.#take((text) => text === named)) || this.#take((text) => !text.startsWith("/"));
    if (!taken || !textIn(taken.event) || !isOldClient(this.#version)) return null;
    this.#delivered.push(textIn(taken.event));
    return { event: { ...taken.event, parent: this.#lastLine }, where: taken.where };
  }

  /** The user's messages go ahead of notices. */
  #take(isWanted: (text: string) => boolean): LocatedEvent | undefined {
    const wanted = this.#waiting.filter(({ event }) => isWanted(textIn(event)));
    const taken = wanted.find(({ event }) => event.kind === "prompt") ?? wanted[0];
    this.#waiting = this.#waiting.filter((each) => each !== taken);
    return taken;
  }
}
