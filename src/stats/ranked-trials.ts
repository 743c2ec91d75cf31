/** Ten bins of equal width. A probability on an edge goes to the upper bin, and 1 to the last. */
export const CALIBRATION_EDGES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

export interface ScoredTrial {
  /** Index of the unit that is resampled, such as the trial's question. */
  cluster: number;
  correct: boolean;
  confidence: number;
  /** The confidence as a probability of being right; it must not fall as confidence rises. */
  probability: number;
}

/** The right or the wrong trials, by rising confidence. A cut is the number of trials below an edge. */
interface Side {
  clusters: Int32Array;
  probabilities: Float64Array;
  calibrationCuts: number[];
}

/** Trials sorted once, so that any weighting of them is measured in one pass. Plain data, for worker threads. */
export interface RankedTrials {
  wrong: Side;
  right: Side;
  /** For each right trial, how many wrong ones lie below it, and how many at or below it. */
  wrongBelow: Int32Array;
  wrongUpTo: Int32Array;
}

export interface WeightedMeasures {
  accuracy: number;
  /** Mann-Whitney probability that a right trial has the higher confidence, ties counting half. */
  auroc2: number;
  ece: number;
  brier: number;
}

/** For each confidence bin from low to high, how many wrong and right trials lie in or below it. */
export type BinCuts = Record<"wrong" | "right", number[]>;

/** A confidence on one of `edges` goes to the upper bin. */
export function binCuts(trials: readonly ScoredTrial[], edges: readonly number[]): BinCuts {
  const cuts = (verdict: boolean): number[] => {
    const own = trials.filter(({ correct }) => correct === verdict);
    return [
      ...edges.map((edge) => own.reduce((below, { confidence }) => below + Number(confidence < edge), 0)),
      own.length,
    ];
  };
  return { wrong: cuts(false), right: cuts(true) };
}

export function rankTrials(trials: readonly ScoredTrial[]): RankedTrials {
  // The second key fixes the order of the sums, so that the order of rows changes no digit.
  const sorted = trials.toSorted((a, b) => a.confidence - b.confidence || a.cluster - b.cluster);
  const wrong = sorted.filter(({ correct }) => !correct);
  const right = sorted.filter(({ correct }) => correct);
  const side = (members: readonly ScoredTrial[]): Side => ({
    clusters: Int32Array.from(members.map(({ cluster }) => cluster)),
    probabilities: Float64Array.from(members.map(({ probability }) => probability)),
    calibrationCuts: [
      ...countLeading(members, CALIBRATION_EDGES, (trial, edge) => trial.probability < edge),
      members.length,
    ],
  });
  return {
    wrong: side(wrong),
    right: side(right),
    wrongBelow: countLeading(wrong, right, (a, b) => a.confidence < b.confidence),
    wrongUpTo: countLeading(wrong, right, (a, b) => a.confidence <= b.confidence),
  };
}

/** For each of the ascending limits, how many of the ascending items come before it. */
function countLeading<Item, Limit>(
  items: readonly Item[],
  limits: readonly Limit[],
  isBefore: (item: Item, limit: Limit) => boolean,
): Int32Array {
  let count = 0;
  return Int32Array.from(limits, (limit) => {
    while (count < items.length && isBefore(items[count]!, limit)) count++;
    return count;
  });
}

/** Measures ranked trials under cluster weights. A measure that the weights leave undefined is NaN. */
export class TrialWeigher {
  private readonly wrongTotals: Int32Array;
  private readonly rightTotals: Int32Array;
  /** Per calibration bin, the weighted sum of outcome minus probability. */
  private readonly gaps = new Float64Array(CALIBRATION_EDGES.length + 1);
  private readonly result: WeightedMeasures = { accuracy: 0.5, auroc2: 0.5, ece: 0.5, brier: 0.5 };

  constructor(private readonly ranked: RankedTrials) {
    this.wrongTotals = new Int32Array(ranked.wrong.clusters.length + 1);
    this.rightTotals = new Int32Array(ranked.right.clusters.length + 1);
  }

  /** The result is overwritten by the next call. */
  weigh(weights: Int32Array): WeightedMeasures {
    const { ranked, wrongTotals, rightTotals, gaps, result } = this;
    gaps.fill(0);
    const squaredError =
      accumulate(ranked.wrong, 0, weights, wrongTotals, gaps) + accumulate(ranked.right, 1, weights, rightTotals, gaps);
    const wrong = wrongTotals[wrongTotals.length - 1]!;
    const right = rightTotals[rightTotals.length - 1]!;
    let gap = 0;
    for (let bin = 0; bin < gaps.length; bin++) gap += Math.abs(gaps[bin]!);

    result.accuracy = right / (right + wrong);
    result.auroc2 = twiceOrderedPairs(ranked, wrongTotals, rightTotals) / (2 * right * wrong);
    result.ece = gap / (right + wrong);
    result.brier = squaredError / (right + wrong);
    return result;
  }

  /** Fills in the weight of each bin, under the weights that were last weighed. */
  fillBins(cuts: BinCuts, wrong: Float64Array, right: Float64Array): void {
    binTotals(cuts.wrong, this.wrongTotals, wrong);
    binTotals(cuts.right, this.rightTotals, right);
  }
}

/** Fills running totals of weight, adds to the calibration gaps, and returns the summed squared error. */
function accumulate(side: Side, outcome: number, weights: Int32Array, totals: Int32Array, gaps: Float64Array): number {
  const { clusters, probabilities, calibrationCuts } = side;
  let total = 0;
  let squaredError = 0;
  let trial = 0;
  for (let bin = 0; bin < calibrationCuts.length; bin++) {
    let gap = 0;
    for (const end = calibrationCuts[bin]!; trial < end; trial++) {
      const weight = weights[clusters[trial]!]!;
      const error = outcome - probabilities[trial]!;
      total = (total + weight) | 0;
      totals[trial + 1] = total;
      gap += weight * error;
      squaredError += weight * error * error;
    }
    gaps[bin]! += gap;
  }
  return squaredError;
}

function binTotals(cuts: readonly number[], totals: Int32Array, bins: Float64Array): void {
  let before = 0;
  for (let bin = 0; bin < cuts.length; bin++) {
    const upTo = totals[cuts[bin]!]!;
    bins[bin] = upTo - before;
    before = upTo;
  }
}

function twiceOrderedPairs({ wrongBelow, wrongUpTo }: RankedTrials, wrong: Int32Array, right: Int32Array): number {
  let pairs = 0;
  for (let trial = 0; trial < wrongBelow.length; trial++) {
    pairs += (right[trial + 1]! - right[trial]!) * (wrong[wrongBelow[trial]!]! + wrong[wrongUpTo[trial]!]!);
  }
  return pairs;
}
