import type { Carry } from "../../../explain/context/breakdown.ts";
import { formatShare } from "../../../explain/context/findings.ts";
import { formatCost, formatCounted } from "../../../model/format.ts";
import type { Column } from "../../ui/data-table.tsx";

export const carriedText = ({ tokens, requests }: Carry): string =>
  `${formatShare(tokens)} tokens sent over ${formatCounted(requests, "request")}`;

export const CARRY_COLUMN: Column<{ carry: Carry }> = {
  id: "carry",
  label: "To carry",
  hint: "What its tokens have cost so far, over every request that sent them",
  numeric: true,
  width: 5.5,
  cell: ({ carry }) => formatCost(carry),
  title: ({ carry }) => `${formatCost(carry)}: ${carriedText(carry)}`,
  sortKey: ({ carry }) => carry.costUsd,
};
