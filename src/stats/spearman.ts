/** Ranks from 1, with ties sharing their mean rank. */
export function midRanks(values: readonly number[]): number[] {
  const order = [...values.keys()].sort((a, b) => values[a]! - values[b]!);
  const ranks = values.map(() => 0);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]!] === values[order[start]!]) end++;
    for (let place = start; place < end; place++) ranks[order[place]!] = (start + end + 1) / 2;
  }
  return ranks;
}

/** Spearman's rank correlation, as SciPy's `spearmanr` gives it. Null if either side is constant. */
export function spearman(x: readonly number[], y: readonly number[]): number | null {
  const [xRanks, yRanks, middle] = [midRanks(x), midRanks(y), (x.length + 1) / 2];
  let [xy, xx, yy] = [0, 0, 0];
  for (let index = 0; index < x.length; index++) {
    const [a, b] = [xRanks[index]! - middle, yRanks[index]! - middle];
    xy += a * b;
    xx += a * a;
    yy += b * b;
  }
  return xx > 0 && yy > 0 ? xy / Math.sqrt(xx * yy) : null;
}
