import { mounted } from "../src/engine/locate.ts";
import type { FileSource } from "../src/model/file-source.ts";
import { sharedTree } from "../src/sources/file-tree.ts";
import { HandleSource } from "../src/sources/handle-source.ts";
import { helperSource } from "../src/sources/helper-source.ts";
import type { SourceRef } from "../src/sources/source-ref.ts";

export function openSource(ref: SourceRef): FileSource {
  if (ref.kind === "helper") return helperSource(ref.secret);
  return mounted(ref.kind === "handle" ? new HandleSource(ref.handle) : sharedTree(ref.channel), ref.mount);
}
