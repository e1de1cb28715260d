import type { Feed, NewsListener, Pace } from "../engine/feed.ts";
import type { FileSource } from "../model/file-source.ts";

// SLOT
export function helperFeed(_secret: string, _tell: NewsListener, _pace: Pace): Feed {
  throw new Error("SLOT");
}

export function helperSource(_secret: string): FileSource {
  throw new Error("SLOT");
}
