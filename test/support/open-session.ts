import { Engine } from "../../src/engine/engine.ts";
import { MemorySource } from "./memory-source.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { OpenSession } from "../../src/engine/open-session.ts";
import { sessionFolds, sessionQuestions } from "../../workers/session-api.ts";
import { filesOf } from "./transcript.ts";

/** The session worker's questions about the first transcript's session, over a folder in memory. */
export async function openSession(transcripts, { files = {}, chunkSize } = {}) {
  const { id } = transcripts[0];
  const source = new MemorySource({ ...filesOf(...transcripts), ...files }, chunkSize);
  const engine = new Engine(new MemoryStore());
  await engine.load();
  engine.addFolder("home", source, { keepWatching: false });

  const session = { source, bytesRead: 0 };
  const counted = {
    async open(path) {
      const file = await source.open(path);
      return file && { ...file, read: (start, end) => ((session.bytesRead += end - start), file.read(start, end)) };
    },
  };
  const open = new OpenSession(id, "home", counted, sessionFolds);
  let context;
  const look = async () => {
    await engine.refresh(true);
    await engine.settled();
    context = open.contextFor(engine.filesOf(id)?.paths ?? [], engine.prices, engine);
  };
  await look();
  return Object.assign(session, {
    look,
    ask: (name, argument) => sessionQuestions[name](context, argument),
    /** Appends what is new in the transcripts. */
    save() {
      for (const transcript of transcripts) {
        const added = transcript.takeNew();
        if (added) source.append(transcript.path, added);
      }
      return look();
    },
    close: () => open.close(),
  });
}

export const wholeTable = (more = {}) => ({
  sort: { column: "time", descending: false },
  filter: "",
  selected: "",
  from: 0,
  to: 1000,
  ...more,
});
