import { For, type JSX } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { MarkdownNode } from "../../session/markdown-tree.ts";
import "./markdown-view.css";

function Nodes(props: { nodes: MarkdownNode[] }): JSX.Element {
  const draw = (node: MarkdownNode): JSX.Element => {
    if (typeof node === "string") return node;
    const inside = <Nodes nodes={node.children} />;
    // The text's own headings would break the page's outline.
    if (node.tag === "heading")
      return (
        <p class="markdown-heading" data-level={node.level}>
          {inside}
        </p>
      );
    if (node.tag === "ol") return <ol start={node.start}>{inside}</ol>;
    if (node.tag === "table") {
      return (
        <div class="table-scroll" role="group" aria-label="Scrolling table" tabIndex={0}>
          <table>{inside}</table>
        </div>
      );
    }
    if (node.tag !== "a") return <Dynamic component={node.tag}>{inside}</Dynamic>;
    return (
      <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer">
        {inside}
      </a>
    );
  };
  return <For each={props.nodes}>{draw}</For>;
}

/** Draws what `markdownTreeOf` gives. */
export function Markdown(props: { nodes: MarkdownNode[] }): JSX.Element {
  return (
    <div class="markdown-view">
      <Nodes nodes={props.nodes} />
    </div>
  );
}
