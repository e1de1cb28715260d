// News between two engines: the length of a JSON text, that text, then the packed calls as they lie in memory.
import type { FolderNews } from "./feed.ts";

const WORD = Uint32Array.BYTES_PER_ELEMENT;
const NO_WORDS = new Uint32Array();
const wordsToHold = (bytes: number): number => Math.ceil(bytes / WORD);

/** Cursors stay behind: they describe the sender's reading of files that the receiver never reads. */
export function encodeNews(batch: FolderNews[]): Uint8Array {
  const rows = batch.map((news) => (news.kind === "history" ? news.segment.calls.words : NO_WORDS));
  const bare = batch.map((news) =>
    news.kind === "history"
      ? { kind: news.kind, segment: { ...news.segment, calls: { labels: news.segment.calls.labels } } }
      : news,
  );
  const text = new TextEncoder().encode(JSON.stringify([bare, rows.map(({ length }) => length)]));
  let at = 1 + wordsToHold(text.length);
  const frame = new Uint32Array(rows.reduce((total, { length }) => total + length, at));
  frame[0] = text.length;
  for (const words of rows) {
    frame.set(words, at);
    at += words.length;
  }
  const bytes = new Uint8Array(frame.buffer);
  bytes.set(text, WORD);
  return bytes;
}

export function decodeNews(buffer: ArrayBuffer): FolderNews[] {
  const frame = new Uint32Array(buffer);
  const text = new Uint8Array(buffer, WORD, frame[0]);
  const [batch, lengths] = JSON.parse(new TextDecoder().decode(text)) as [FolderNews[], number[]];
  let at = 1 + wordsToHold(text.length);
  for (const [index, news] of batch.entries())
    if (news.kind === "history") news.segment.calls.words = frame.subarray(at, (at += lengths[index]!));
  return batch;
}
