import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeNews, encodeNews } from "../../src/engine/news-codec.ts";

const history = fc.tuple(fc.string({ unit: "binary" }), fc.uint32Array()).map(([id, words]) => ({
  kind: "history",
  segment: { sessions: [{ id }], agents: [], calls: { labels: [], words } },
}));
const status = fc.string().map((problem) => ({ kind: "status", status: { problem } }));

test("news arrives as it was sent, without its cursors", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(history, status)), (batch) => {
      const withCursors = batch.map((news) => (news.kind === "history" ? { ...news, cursor: { offset: 1 } } : news));
      expect(decodeNews(encodeNews(withCursors).buffer)).toEqual(batch);
    }),
  );
});
