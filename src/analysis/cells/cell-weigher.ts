import type { CountTable } from "../../sdt/count-table.js";
import { type RankedTrials, TrialWeigher, type WeightedMeasures } from "../../stats/ranked-trials.js";

/** A cell's trials as plain data, for worker threads. */
export interface CellTrials {
  ranked: RankedTrials;
  /** In a choice: each trial's cluster, and its place in the two rows of the table laid end to end. */
  choices: { clusters: Int32Array; places: Int32Array } | null;
}

/** Gives a cell's count table and unbinned measures under any weighting of its clusters. */
export class CellWeigher {
  private readonly weigher: TrialWeigher;
  private readonly cells: Float64Array;
  private readonly table: CountTable<Float64Array>;

  constructor(private readonly trials: CellTrials) {
    const columns = 2 * trials.ranked.wrong.binCuts.length;
    this.weigher = new TrialWeigher(trials.ranked);
    this.cells = new Float64Array(2 * columns);
    this.table = { s1: this.cells.subarray(0, columns), s2: this.cells.subarray(columns) };
  }

  /** The result is overwritten by the next call. */
  weigh(weights: Int32Array): { counts: CountTable<Float64Array>; measures: WeightedMeasures } {
    const measures = this.weigher.weigh(weights);
    if (!this.trials.choices) return { counts: { s1: measures.wrong, s2: measures.right }, measures };
    const { clusters, places } = this.trials.choices;
    const cells = this.cells.fill(0);
    for (let trial = 0; trial < places.length; trial++) cells[places[trial]!]! += weights[clusters[trial]!]!;
    return { counts: this.table, measures };
  }
}
