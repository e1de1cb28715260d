// Markdown becomes a tree of a few known elements and never HTML, so a transcript can load or run nothing.
import MarkdownIt from "markdown-it";

const TAGS = "p blockquote ul ol li table thead tbody tr th td strong em s code pre br hr a span".split(" ");
const WEB_ADDRESS = /^https?:\/\//i;

export interface MarkdownElement {
  /** One of `TAGS`, or "heading". */
  tag: string;
  children: MarkdownNode[];
  /** Always a web address. */
  href?: string;
  start?: number;
  /** A heading's, from 1. */
  level?: number;
}
export type MarkdownNode = string | MarkdownElement;

const parser = new MarkdownIt({ html: false, breaks: true }).disable("image");
// Markdown lets a list, quotation or table swallow the line after it. Prompts and excerpts often have no blank line there.
parser.block.ruler.before(
  "paragraph",
  "unmarked_line",
  ({ parentType, sCount, blkIndent, src, bMarks, eMarks }, line, _, isAsking) =>
    isAsking &&
    (parentType === "paragraph"
      ? sCount[line] === 0 && blkIndent > 0
      : parentType === "blockquote" || !src.slice(bMarks[line], eMarks[line]).includes("|")),
  { alt: ["paragraph", "blockquote"] },
);
type Token = ReturnType<typeof parser.parse>[number];

function elementOf(token: Token): MarkdownElement {
  const href = String(token.attrGet("href") ?? "");
  if (token.type === "link_open") return WEB_ADDRESS.test(href) ? { tag: "a", href, children: [] } : plain("span");
  if (token.type === "heading_open") return { tag: "heading", level: Number(token.tag[1]), children: [] };
  if (token.tag === "ol") return { tag: "ol", start: Number(token.attrGet("start") ?? 1), children: [] };
  return plain(TAGS.includes(token.tag) && !token.hidden ? token.tag : "span");
}

const plain = (tag: string, ...children: MarkdownNode[]): MarkdownElement => ({ tag, children });

function leavesOf(token: Token): MarkdownNode[] {
  if (token.children) return treeOf(token.children);
  if (token.type === "fence" || token.type === "code_block") return [plain("pre", token.content.trimEnd())];
  if (token.type === "code_inline") return [plain("code", token.content)];
  if (token.tag === "br" || token.tag === "hr") return [plain(token.tag)];
  return token.content ? [token.content] : [];
}

function treeOf(tokens: Token[]): MarkdownNode[] {
  const open: MarkdownNode[][] = [[]];
  for (const token of tokens) {
    const siblings = open.at(-1)!;
    if (token.nesting === -1) open.pop();
    else if (token.nesting === 0) for (const leaf of leavesOf(token)) siblings.push(leaf);
    else {
      const element = elementOf(token);
      siblings.push(element);
      open.push(element.children);
    }
    // It shows as nothing, and keeps a search from joining the words of two blocks.
    if (token.nesting !== 1 && (token.block ? token.type !== "inline" : token.tag === "br")) open.at(-1)!.push("\n");
  }
  return open[0]!;
}

export const markdownTreeOf = (text: string): MarkdownNode[] => treeOf(parser.parse(text, {}));

/** The text as it reads, which is also the `textContent` of its elements. */
export const textOfTree = (nodes: MarkdownNode[]): string =>
  nodes.map((node) => (typeof node === "string" ? node : textOfTree(node.children))).join("");
