/** Ten bins of equal width. A probability on an edge goes to the upper bin, and 1 to the last. */
const CALIBRATION_EDGES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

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
  binCuts: number[];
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
  /** Weight in each confidence bin, from low to high. */
  wrong: Float64Array;
  right: Float64Array;
  accuracy: number;
  /** Mann-Whitney probability that a right trial has the higher confidence, ties counting half. */
  auroc2: number;
  ece: number;
  brier: number;
}

/** A confidence on one of `edges` goes to the upper bin. */
export function rankTrials(trials: readonly ScoredTrial[], edges: readonly number[]): RankedTrials {
  // The second key fixes the order of the sums, so that the order of rows changes no digit.
  const sorted = trials.toSorted((a, b) => a.confidence - b.confidence || a.cluster - b.cluster);
  const wrong = sorted.filter(({ correct }) => !correct);
  const right = sorted.filter(({ correct }) => correct);
  const side = (members: readonly ScoredTrial[]): Side => ({
    clusters: Int32Array.from(members, ({ cluster }) => cluster),
    probabilities: Float64Array.from(members, ({ probability }) => probability),
    binCuts: [...countLeading(members, edges, (trial, edge) => trial.confidence < edge), members.length],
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
  private readonly result: WeightedMeasures;

  constructor(private readonly ranked: RankedTrials) {
    this.wrongTotals = new Int32Array(ranked.wrong.clusters.length + 1);
    this.rightTotals = new Int32Array(ranked.right.clusters.length + 1);
    const bins = ranked.wrong.binCuts.length;
    const [wrong, right] = [new Float64Array(bins), new Float64Array(bins)];
    this.result = { wrong, right, accuracy: 0.5, auroc2: 0.5, ece: 0.5, brier: 0.5 };
  }

  /** The result is overwritten by the next call. */
  weigh(weights: Int32Array): WeightedMeasures {
    const { ranked, wrongTotals, rightTotals, gaps, result } = this;
    gaps.fill(0);
    const squaredError =
      accumulate(ranked.wrong, 0, weights, wrongTotals, gaps) + accumulate(ranked.right, 1, weights, rightTotals, gaps);
    const wrong = binTotals(ranked.wrong.binCuts, wrongTotals, result.wrong);
    const right = binTotals(ranked.right.binCuts, rightTotals, result.right);
    let gap = 0;
    for (let bin = 0; bin < gaps.length; bin++) gap += Math.abs(gaps[bin]!);

    result.accuracy = right / (right + wrong);
    result.auroc2 = twiceOrderedPairs(ranked, wrongTotals, rightTotals) / (2 * right * wrong);
    result.ece = gap / (right + wrong);
    result.brier = squaredError / (right + wrong);
    return result;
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

function binTotals(cuts: readonly number[], totals: Int32Array, bins: Float64Array): number {
  let before = 0;
  for (let bin = 0; bin < cuts.length; bin++) {
    const upTo = totals[cuts[bin]!]!;
    bins[bin] = upTo - before;
    before = upTo;
  }
  return before;
}

function twiceOrderedPairs({ wrongBelow, wrongUpTo }: RankedTrials, wrong: Int32Array, right: Int32Array): number {
  let pairs = 0;
  for (let trial = 0; trial < wrongBelow.length; trial++) {
    pairs += (right[trial + 1]! - right[trial]!) * (wrong[wrongBelow[trial]!]! + wrong[wrongUpTo[trial]!]!);
  }
  return pairs;
}
