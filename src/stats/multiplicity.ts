/**
 * Holm's (1979) step-down adjustment, as R's `p.adjust` does it. A null takes no part.
 *
 * @example holm([0.01, 0.04, 0.03]); // [0.03, 0.06, 0.06]
 */
export function holm(pValues: readonly (number | null)[]): (number | null)[] {
  const order = [...pValues.keys()]
    .filter((index) => pValues[index] !== null)
    .sort((a, b) => pValues[a]! - pValues[b]!);
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, index] of order.entries()) {
    highest = Math.max(highest, Math.min(1, (order.length - rank) * pValues[index]!));
    adjusted[index] = highest;
  }
  return adjusted;
}
