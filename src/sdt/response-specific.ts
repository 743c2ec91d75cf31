import { type Counts, type CountTable, rowTotal } from "./count-table.js";
import { MetaDFitter } from "./meta-d.js";
import type { Type1 } from "./type1.js";

/**
 * meta-d′ from the ratings of one response alone (Maniscalco & Lau, 2014). The other response's ratings are merged
 * into one column, whose conditional probability is 1, so that it adds nothing to the likelihood.
 */
export class OneResponseFitter {
  private readonly fitter: MetaDFitter;
  private readonly merged: CountTable<Float64Array>;
  /** Merged column j sums the columns from `bounds[j]` up to `bounds[j + 1]`. */
  private readonly bounds: number[];

  constructor(response: "s1" | "s2", columns: number, split: number) {
    const isKept = (bound: number): boolean =>
      response === "s1" ? bound <= split || bound === columns : bound >= split || bound === 0;
    this.bounds = Array.from({ length: columns + 1 }, (_, bound) => bound).filter(isKept);
    const width = this.bounds.length - 1;
    this.fitter = new MetaDFitter(width, this.bounds.indexOf(split));
    this.merged = { s1: new Float64Array(width), s2: new Float64Array(width) };
  }

  /** The fitted point, or null if the fit fails or lies on the bound. */
  fit(padded: Counts, first: Type1): number[] | null {
    const { status, point } = this.fitter.fit(this.merge(padded), first);
    return status === "converged" ? point : null;
  }

  refit(padded: Counts, first: Type1, estimate: readonly number[]): number {
    return this.fitter.refit(this.merge(padded), first, estimate);
  }

  private merge({ s1, s2 }: Counts): Counts {
    const { merged, bounds } = this;
    for (let column = 0; column < merged.s1.length; column++) {
      merged.s1[column] = rowTotal(s1, bounds[column], bounds[column + 1]);
      merged.s2[column] = rowTotal(s2, bounds[column], bounds[column + 1]);
    }
    return merged;
  }
}
