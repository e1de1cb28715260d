// Windows tools may save a transcript again as UTF-16. That is rare, so such a file is simply converted whole.
import { type FileSnapshot, readBytes } from "../model/file-source.ts";
import { type Bytes, MIB } from "../model/units.ts";
import { encodingOf } from "../transcript/saved-text.ts";

const LARGEST: Bytes = 256 * MIB;

export const isUtf16 = (start: Uint8Array): boolean => encodingOf(start) !== "utf-8";

/** The file itself, unless it is in UTF-16. */
export async function asUtf8(file: FileSnapshot): Promise<FileSnapshot> {
  const encoding = encodingOf(await readBytes(file, 0, Math.min(2, file.size)));
  if (encoding === "utf-8") return file;
  if (file.size > LARGEST) throw new Error("It is in UTF-16 and over 256 MiB. Save it as UTF-8.");
  const bytes = new TextEncoder().encode(new TextDecoder(encoding).decode(await readBytes(file)));
  return {
    size: bytes.length,
    modifiedAt: file.modifiedAt,
    async *read(start, end) {
      yield bytes.subarray(start, end);
    },
  };
}
