import { formatCost, formatCounted, formatEstimate } from "../../../display/format.ts";
import type { Carry } from "../../../explain/context/breakdown.ts";
import { formatEstimatedTokens } from "../../../explain/context/findings.ts";
import type { Column } from "../../ui/data-table.tsx";

export const carriedText = ({ tokens, requests }: Carry): string =>
  `${formatEstimatedTokens(tokens)} tokens sent over ${formatCounted(requests, "request")}`;

/** `~$4.20+` where some requests have no price: a cell would cut the words, and the figure with them. */
export const shortCostText = (carry: Carry): string =>
  carry.unpricedRequests > 0 && carry.unpricedRequests < carry.requests
    ? `${formatEstimate(carry.costUsd)}+`
    : formatCost(carry);

export const CARRY_COLUMN: Column<{ carry: Carry }> = {
  id: "carry",
  label: "To carry",
  hint: "What its tokens have cost so far, over every request that sent them",
  numeric: true,
  width: 5.75,
  cell: ({ carry }) => shortCostText(carry),
  title: ({ carry }) => `${formatCost(carry)}: ${carriedText(carry)}`,
  sortKey: ({ carry }) => carry.costUsd,
};
