import type { Bytes, EpochMs } from "./units.ts";

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** A file as it was when opened. Reading may throw once the file has changed: open it again. */
export interface FileSnapshot {
  size: Bytes;
  modifiedAt: EpochMs;
  /** The bytes from `start` to `end`, in bounded chunks. A chunk is valid only until the next one is asked for. */
  read(start: Bytes, end: Bytes): AsyncIterable<Uint8Array>;
  /** What another thread needs in order to read the same file: a `File`, or an absolute path. */
  portable?: unknown;
}

/** A read-only folder. Paths use "/", and "" is the folder itself. What is missing gives null; any other failure throws. */
export interface FileSource {
  list(path: string): Promise<FolderEntry[] | null>;
  open(path: string): Promise<FileSnapshot | null>;
  /** Hints at changes under a folder, and may miss some. Returns the function that stops it. */
  watch?(path: string, onChange: (changedPath: string) => void): () => void;
}

export async function readBytes(file: FileSnapshot, start: Bytes = 0, end: Bytes = file.size): Promise<Uint8Array> {
  const bytes = new Uint8Array(end - start);
  let filled = 0;
  for await (const chunk of file.read(start, end)) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes.subarray(0, filled);
}
