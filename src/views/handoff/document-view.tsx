import { createMemo, Index, type JSX, Show } from "solid-js";
import { blocksOf, LEGEND, type Speaker, type TextBlock } from "../../handoff/digest-text.ts";
import { type MarkdownNode, markdownTreeOf } from "../../session/markdown-tree.ts";
import { fromInertMarkdown } from "../../text/markdown.ts";
import { Markdown } from "../ui/markdown-view.tsx";

/** Several times a real handoff. Past any of these it is shown as plain text, which never blocks the page. */
const MOST = { characters: 100_000, blocks: 1000, elements: 10_000 };
const SPEAKERS: Record<Speaker, string> = { user: "You", model: "Claude", tool: "Output" };
/** The line that introduces a quotation, such as `- Turn 2:`. It is shown with the speaker's name. */
const LEAD_IN = /^- (.{1,400}):$(?![^])/m;

interface Block extends TextBlock {
  label: string;
  nodes: MarkdownNode[];
}

const sizeOf = (nodes: MarkdownNode[]): number =>
  nodes.reduce((size, node) => size + 1 + (typeof node === "string" ? 0 : sizeOf(node.children)), 0);

/** The first release fenced each section's quotations. Cut into blocks, a fence would turn the rest inside out. */
const withoutOuterFences = (text: string): string =>
  text.replace(/^(### .*\n\n)(`{3,})\n([^]*?)\n\2$/gm, (section, heading: string, _, inside: string) =>
    /^[>:|] /m.test(inside) ? heading + inside : section,
  );

/** The legend explains marks that are not shown. Under the fact sheet's heading, a line says what that part is instead. */
const withoutLegend = (text: string): string =>
  text
    .replace(`## Fact sheet\n\n${LEGEND}`, "---\n\n## Fact sheet\n\nTaken from the transcript, with no model.")
    .replace(LEGEND, "");

const labelOf = (name: string, leadIn: string): string =>
  [!leadIn.includes(name) || name === SPEAKERS.user ? name : "", fromInertMarkdown(leadIn)].filter(Boolean).join(" · ");

function layOut(text: string): Block[] | null {
  const plain = text.length > MOST.characters ? null : blocksOf(withoutOuterFences(withoutLegend(text)));
  if (!plain || plain.length > MOST.blocks) return null;
  const leadInOf = (place: number): RegExpExecArray | null =>
    plain[place]?.speaker === null && plain[place + 1]?.speaker ? LEAD_IN.exec(plain[place].text) : null;
  let elements = 0;
  const blocks: Block[] = [];
  for (const [place, { speaker, text: whole }] of plain.entries()) {
    const own = whole.slice(0, leadInOf(place)?.index);
    const nodes = speaker === "tool" ? [{ tag: "pre", children: [own] }] : markdownTreeOf(own);
    elements += sizeOf(nodes);
    if (elements > MOST.elements) return null;
    const label = speaker ? labelOf(SPEAKERS[speaker], leadInOf(place - 1)?.[1] ?? "") : "";
    if (nodes.length > 0) blocks.push({ speaker, text: own, label, nodes });
  }
  return blocks;
}

/** A handoff as it reads, with a name in the place of each quotation's marks. */
export function DocumentView(props: { text: string }): JSX.Element {
  const text = createMemo(() => props.text);
  const blocks = createMemo(() => layOut(text()));
  return (
    <article class="handoff-document" aria-label="Handoff">
      <Show
        when={blocks()}
        fallback={<textarea aria-label="Handoff, as plain text" readOnly rows={30} value={text()} />}
      >
        <Index each={blocks()}>
          {(block) => {
            const same = createMemo(block, undefined, {
              equals: (a, b) => a.text === b.text && a.label === b.label,
            });
            return (
              <div class="handoff-block" data-speaker={same().speaker ?? undefined}>
                <Show when={same().label}>
                  <span class="handoff-speaker">{same().label}</span>
                </Show>
                <Markdown nodes={same().nodes} />
              </div>
            );
          }}
        </Index>
      </Show>
    </article>
  );
}
