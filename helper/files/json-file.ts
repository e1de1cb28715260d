// Edits a JSON file that belongs to the user, and leaves the rest of it as they saved it.
import { existsSync, lstatSync, readFileSync, rmSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  findNodeAtLocation,
  type FormattingOptions,
  type JSONPath,
  type JSONVisitor,
  modify,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import type { Fields } from "../../src/basics/events.ts";
import { MIB } from "../../src/basics/units.ts";
import { messageOf } from "../../src/text/format.ts";
import { isFields } from "../../src/transcript/fields.ts";
import { encodingOf, LARGEST_SMALL_FILE } from "../../src/transcript/saved-text.ts";
import { Failure } from "../terminal.ts";
import { cannotWrite, replaceFile, whyReadOnly } from "./replace-file.ts";

/** An undefined value removes what is at the path. An index of -1 appends. */
export type JsonEdit = [path: JSONPath, value: unknown];

export interface JsonFile {
  path: string;
  /** Null if there is no such file. */
  bytes: Buffer | null;
  fields: Fields;
}

const BOM = "\uFEFF";
const DEEPEST = 100;
const CORRECT_IT = "Correct it and try again.";

export const leftAlone = (path: string, cause: string, remedy: string): Failure =>
  new Failure(`${path} ${cause}, so it was left alone. ${remedy}`);

function decode({ path, bytes }: Pick<JsonFile, "path" | "bytes">): { bom: string; text: string } {
  try {
    const whole = bytes ? new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes) : "";
    const bom = whole.startsWith(BOM) ? BOM : "";
    return { bom, text: whole.trim() ? whole.slice(bom.length) : "{}\n" };
  } catch {
    throw leftAlone(path, "is not in the UTF-8 encoding", "Save it as UTF-8 and try again.");
  }
}

/** `JSON.parse` names no line, and has no limit of its own on nesting, which the editing would run into. */
function checkSyntax(path: string, text: string): void {
  const checkDepth = (
    _offset: number,
    _length: number,
    _line: number,
    _column: number,
    place: () => JSONPath,
  ): void => {
    if (place().length >= DEEPEST) throw leftAlone(path, `is nested over ${DEEPEST} deep`, CORRECT_IT);
  };
  const onError: JSONVisitor["onError"] = (code, _offset, _length, line) => {
    const cause = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw leftAlone(path, `is not valid JSON (line ${line + 1}: ${cause})`, CORRECT_IT);
  };
  visit(text, { onError, onObjectBegin: checkDepth, onArrayBegin: checkDepth }, { disallowComments: true });
}

function parse(path: string, text: string): Fields {
  checkSyntax(path, text);
  const value: unknown = JSON.parse(text);
  if (!isFields(value)) throw leftAlone(path, "does not hold a JSON object", CORRECT_IT);
  return value;
}

export function readBytesIfAny(path: string): Buffer | null {
  try {
    if (statSync(path).size <= LARGEST_SMALL_FILE) return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return null;
    throw new Failure(`${path} can't be read: ${messageOf(error)}`);
  }
  throw leftAlone(path, `is over ${LARGEST_SMALL_FILE / MIB} MiB`, "Shorten it and try again.");
}

/** A missing or empty file has no fields. One that doesn't parse is a `Failure`. */
export function readJsonFile(path: string): JsonFile {
  const bytes = readBytesIfAny(path);
  return { path, bytes, fields: parse(path, decode({ path, bytes }).text) };
}

function withEdit(text: string, [path, value]: JsonEdit, formattingOptions: FormattingOptions): string {
  const index = path.at(-1);
  const list = typeof index === "number" && index > 0 && findNodeAtLocation(parseTree(text)!, path.slice(0, -1));
  const [before, gone] = (list && value === undefined && list.children?.slice(index - 1)) || [];
  // jsonc-parser 3.3 leaves a character behind when it removes the last item of a list that ends without a space.
  if (before && gone) return text.slice(0, before.offset + before.length) + text.slice(gone.offset + gone.length);
  return applyEdits(text, modify(text, path, value, { formattingOptions }));
}

/** The file after `edits`, in its own encoding, indentation and line ends. Nothing is written. */
export function withEdits(file: JsonFile, edits: JsonEdit[]): JsonFile & { bytes: Buffer } {
  const { bom, text: before } = decode(file);
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  const apply = (start: string): string => edits.reduce((text, edit) => withEdit(text, edit, formattingOptions), start);

  const text = apply(before);
  const fields = parse(file.path, text);
  // Of two equal keys, the editor changes the first and every reader takes the last.
  if (!isDeepStrictEqual(fields, JSON.parse(apply(JSON.stringify(file.fields)))))
    throw leftAlone(file.path, "has the same key twice", "Remove one and try again.");

  const encoding = file.bytes ? encodingOf(file.bytes) : "utf-8";
  const bytes = Buffer.from(bom + text, encoding === "utf-8" ? "utf8" : "utf16le");
  return { path: file.path, bytes: encoding === "utf-16be" ? bytes.swap16() : bytes, fields };
}

/** Checked here, since replacing a file by renaming would not fail on either. */
export function checkWritable(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  if (!existsSync(path))
    throw leftAlone(path, "is a link to a file that doesn't exist", "Mend the link and try again.");
  const cause = whyReadOnly(path);
  if (cause) throw cannotWrite(path, cause);
}

/** Replaces the file that was read, or removes it for null, unless another program has changed it since. */
export function writeJsonFile(read: JsonFile, bytes: Buffer | null): void {
  const { path } = read;
  const check = (): void => {
    const present = readBytesIfAny(path);
    if (present && read.bytes ? !present.equals(read.bytes) : present !== read.bytes)
      throw leftAlone(path, "changed just now", "Try again.");
  };
  checkWritable(path);
  if (bytes) return replaceFile(path, bytes, { check });
  check();
  rmSync(path);
}
