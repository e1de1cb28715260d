const LOW_PRIME = 0x01000193;
const HIGH_PRIME = 0x5bd1e995;

function avalanche(lane: number): number {
  const once = Math.imul(lane ^ (lane >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** A 53-bit hash, never 0. Stored history is keyed by it, so it must never change. */
export function hashText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, LOW_PRIME);
    high = Math.imul(high ^ code, HIGH_PRIME);
    high ^= high >>> 15;
  }
  return (avalanche(high) >>> 11) * 2 ** 32 + avalanche(low ^ high) || 1;
}
