// Searches sessions' files. The page runs this in a worker, and the helper in a thread.
import type { TranscriptEvent } from "../basics/events.ts";
import type { Findings, Hit, SearchJob } from "../basics/search.ts";
import type { FileSnapshot, FileSource } from "../basics/storage.ts";
import { plainText } from "../basics/text.ts";
import { withFreshSnapshot } from "../engine/continuity.ts";
import { messageOf } from "../text/format.ts";
import { type Phrase, phraseOf } from "../text/phrase.ts";
import { Masker } from "../text/secrets/masker.ts";
import { isCompactionAgent, type LineOrigin } from "../transcript/calls.ts";
import { eventOf } from "../transcript/events.ts";
import { recordsOnLine } from "../transcript/fields.ts";
import { classifyPath } from "../transcript/paths.ts";
import { speechOnLine } from "../transcript/speech.ts";
import { eachLine, LARGEST_JOINED } from "./each-line.ts";
import { Opening } from "./opening.ts";
import { type Passage, passagesOf, passagesOfBlock } from "./passages.ts";
import { gistOf, snippetOf } from "./snippet.ts";
import { learnSecrets, suspectsIn } from "./suspects.ts";

const MOST_HITS = 3;
const decoder = new TextDecoder();

/** A browser reads small files far faster together. `work` must read each of them whole and in order. */
export type Joiner = (files: FileSnapshot[], work: (files: FileSnapshot[]) => Promise<void>) => Promise<void>;

/** Null unless the file holds a conversation. Older clients compact in a subagent, whose file only repeats one. */
function originOf(path: string): LineOrigin | null {
  const file = classifyPath(path);
  return file?.role === "session" || (file?.role === "agent" && !isCompactionAgent(file)) ? { folder: "", file } : null;
}

class SessionSearch {
  problem: string | null = null;
  readonly #phrase: Phrase;
  readonly #job: SearchJob;
  /** By their gist, since a queued message, a retry or a second read of a file says nothing new. */
  readonly #matches = new Map<number, { event: Pick<TranscriptEvent, "uuid" | "agent" | "at">; passage: Passage }>();

  constructor(phrase: Phrase, job: SearchJob) {
    this.#phrase = phrase;
    this.#job = job;
  }

  get hasEnough(): boolean {
    return this.#matches.size > MOST_HITS;
  }

  async read(file: FileSnapshot, origin: LineOrigin): Promise<void> {
    const isOwnFile = origin.file.role === "session";
    const opening = isOwnFile && this.#job.from > 0 ? new Opening(this.#job) : null;
    // What the opening matched may yet be dropped.
    const isDone = (): boolean => this.hasEnough && !opening?.isOpen;
    const isWanted = (bytes: Uint8Array, start: number, end: number): boolean =>
      opening?.isOpen === true || this.#mayMatch(bytes, start, end);
    const take = (bytes: Uint8Array): void => {
      for (const record of recordsOnLine(bytes).records) {
        const event = eventOf(record, origin);
        if (!event || (!isOwnFile && event.at < this.#job.from)) continue;
        const whose = opening?.judge(event) ?? "own";
        if (whose !== "own") this.#matches.clear();
        if (whose !== "other") this.#check(event);
      }
    };
    await eachLine(file, take, { isWanted, isDone });
  }

  /** Reads the files again if a snippet shows what might be a secret, since any other line may give it away. */
  async findings(source: FileSource): Promise<Findings> {
    const [masker, matches] = [new Masker(), [...this.#matches.values()].slice(0, MOST_HITS)];
    const hitsOf = (): Hit[] =>
      matches.map(({ event: { uuid, agent, at }, passage }) => {
        const [speaker, { isCode }] = [plainText(passage.speaker), passage];
        return Object.assign(snippetOf(passage, this.#phrase, masker), { line: uuid, agent, at, speaker, isCode });
      });
    const hits = hitsOf();
    const suspects = [...new Set(hits.flatMap(({ text }) => suspectsIn(text)))];
    for (const path of suspects.length > 0 ? this.#job.paths.filter(originOf) : [])
      await withFreshSnapshot(source, path, (file) => learnSecrets(file, originOf(path)!, suspects, masker)).catch(
        (error: unknown) => (this.problem = messageOf(error)),
      );
    return { hits: masker.knownCount > 0 ? hitsOf() : hits, hasMore: this.hasEnough, problem: this.problem };
  }

  #mayMatch(bytes: Uint8Array, start: number, end: number): boolean {
    const blocks = speechOnLine(bytes, start, end, this.#phrase.mayBeInBytes);
    if (!blocks) return this.#phrase.mayBeInJson(decoder.decode(bytes.subarray(start, end)));
    return blocks.some((block) => passagesOfBlock(block).some(({ text }) => this.#phrase.isIn(text)));
  }

  #check(event: TranscriptEvent): void {
    const passage = passagesOf(event).find(({ text }) => this.#phrase.isIn(text));
    if (!passage) return;
    const key = gistOf(passage, this.#phrase);
    // A message that waited in the queue is written again where it joins the conversation.
    if (!this.#matches.has(key) || this.#matches.get(key)!.event.uuid.startsWith("queued-"))
      this.#matches.set(key, { event, passage });
  }
}

let latest: { query: string; phrase: Phrase | null } | undefined;

export async function searchSessions(
  source: FileSource,
  query: string,
  jobs: SearchJob[],
  join: Joiner = (files, work) => work(files),
): Promise<Findings[]> {
  if (latest?.query !== query) latest = { query, phrase: phraseOf(query) };
  const { phrase } = latest;
  if (!phrase) return jobs.map(() => ({ hits: [], hasMore: false, problem: null }));
  const searches = jobs.map((job) => new SessionSearch(phrase, job));
  const reads = await Promise.all(
    jobs.flatMap(({ paths }, place) =>
      paths.filter(originOf).map(async (path) => ({
        path,
        search: searches[place]!,
        file: await source.open(path).catch(() => undefined),
      })),
    ),
  );
  const isSmall = (file: FileSnapshot | null | undefined): file is FileSnapshot =>
    Boolean(file && file.size <= LARGEST_JOINED);

  await join(reads.map(({ file }) => file).filter(isSmall), async (joined) => {
    let next = 0;
    for (const { path, search, file } of reads) {
      // It was deleted after it was listed.
      if (file === null || (search.hasEnough && !isSmall(file))) continue;
      const read = (snapshot: FileSnapshot): Promise<void> => search.read(snapshot, originOf(path)!);
      // A file that is written meanwhile breaks its snapshot. What is found twice counts once.
      const first = file ? read(isSmall(file) ? joined[next++]! : file) : Promise.reject();
      await first
        .catch(() => withFreshSnapshot(source, path, read))
        .catch((error: unknown) => (search.problem = messageOf(error)));
    }
  });
  return Promise.all(searches.map((search) => search.findings(source)));
}
