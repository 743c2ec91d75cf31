/** Trials by stimulus. Columns run from "responded S1, surest" to "responded S2, surest". */
export interface CountTable<Row = readonly number[]> {
  s1: Row;
  s2: Row;
}

export type Counts = CountTable<ArrayLike<number>>;

/**
 * In a `choice` table the rows are the two stimuli of a real decision. In an `open` table
 * they are the wrong and the right answers, and the columns are bins of rising confidence.
 */
export const DESIGNS = ["choice", "open"] as const;
export type Design = (typeof DESIGNS)[number];

export function rowTotal(row: ArrayLike<number>, from = 0, to = row.length): number {
  let total = 0;
  for (let column = from; column < to; column++) total += row[column]!;
  return total;
}

/** The table as wrong (s1) and right (s2) trials by rising confidence. */
export function byCorrectness(counts: Counts, design: Design): Counts {
  if (design === "open") return counts;
  const ratings = counts.s1.length / 2;
  const s1: number[] = [];
  const s2: number[] = [];
  for (let rating = 0; rating < ratings; rating++) {
    s1.push(counts.s2[ratings - 1 - rating]! + counts.s1[ratings + rating]!);
    s2.push(counts.s1[ratings - 1 - rating]! + counts.s2[ratings + rating]!);
  }
  return { s1, s2 };
}
