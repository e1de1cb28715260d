/** The indices to draw for `values[from..to)`: the first, lowest, highest and last of each column, so no spike is lost. */
export function keepExtremes(
  values: ArrayLike<number>,
  columnOf: (index: number) => number,
  from = 0,
  to = values.length,
): number[] {
  const kept: number[] = [];
  for (let first = from; first < to;) {
    const column = Math.floor(columnOf(first));
    let [lowest, highest, next] = [first, first, first + 1];
    for (; next < to && Math.floor(columnOf(next)) === column; next += 1) {
      if (values[next]! < values[lowest]!) lowest = next;
      if (values[next]! > values[highest]!) highest = next;
    }
    kept.push(...new Set([first, Math.min(lowest, highest), Math.max(lowest, highest), next - 1]));
    first = next;
  }
  return kept;
}
