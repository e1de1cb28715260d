/** How to reach a folder, as plain data that any worker can be sent. `mount` is its place in the config folder. */
export type SourceRef =
  | { kind: "handle"; handle: FileSystemDirectoryHandle; mount: string }
  | { kind: "tree"; channel: string; mount: string }
  | { kind: "helper"; secret: string };
