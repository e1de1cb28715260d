import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A real config folder on disk, in a scratch home. */
export class ConfigFolder {
  home = mkdtempSync(join(tmpdir(), "loadline-test-"));
  root = join(this.home, ".claude");

  constructor() {
    mkdirSync(join(this.root, "projects"), { recursive: true });
  }

  pathOf(path) {
    return join(this.root, path);
  }

  /** An object is written as JSON. */
  write(path, content, write = writeFileSync) {
    mkdirSync(dirname(this.pathOf(path)), { recursive: true });
    write(
      this.pathOf(path),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }

  /** Appends what is new in each `Transcript` to its file. */
  save(...transcripts) {
    for (const transcript of transcripts) this.write(transcript.path, transcript.takeNew(), appendFileSync);
  }

  dispose() {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }
}
