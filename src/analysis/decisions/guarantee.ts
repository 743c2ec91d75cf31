import { unique } from "../../base/collections.js";
import { binomialCdf } from "../../stats/binomial.js";
import { calibrate, calibrated } from "../../stats/calibration.js";
import { type Answer, hasConfidence, passes, type Threshold } from "./answers.js";

const PLANNING_SHARE = 0.2;
const CANDIDATES = 100;
/** Where each sequence of tests starts, as a share of the most promising coverage, and its part of the failure rate. */
const SEQUENCES = [
  { start: 1, weight: 0.7 },
  { start: 0.4, weight: 0.3 },
];

/**
 * The lowest threshold whose error rate is at most `maxError`, wrong with probability at most `failureRate`: Learn then
 * Test (Angelopoulos et al., 2021) with exact binomial tests in fixed sequences. The first fifth of the shuffled answers
 * fixes the candidates and the starts, so that the rest tests nothing that it chose itself.
 */
export function guaranteedThreshold(answers: readonly Answer[], maxError: number, failureRate: number): Threshold {
  const cut = Math.ceil(PLANNING_SHARE * answers.length);
  const planning = answers
    .slice(0, cut)
    .filter(hasConfidence)
    .sort((a, b) => b.confidence - a.confidence);
  const testing = answers.slice(cut);
  if (planning.length === 0) return null;
  const candidates = unique(
    Array.from(
      { length: CANDIDATES },
      (_, step) => planning[Math.ceil(((step + 1) * planning.length) / CANDIDATES) - 1]!.confidence,
    ),
  );

  const calibration = calibrate(planning);
  const promise = candidates.map((threshold) => {
    const kept = planning.filter((answer) => passes(answer, threshold));
    const spare = kept.reduce(
      (total, { confidence }) => total + maxError - (1 - calibrated(calibration, confidence)),
      0,
    );
    return spare / Math.sqrt(kept.length);
  });
  const best = promise.indexOf(Math.max(...promise));

  const reached = SEQUENCES.flatMap(({ start, weight }) => {
    let last: number | undefined;
    for (const threshold of candidates.slice(Math.floor(start * best))) {
      const kept = testing.filter((answer) => passes(answer, threshold));
      const level = weight * failureRate;
      // Even without an error so few could not pass. Skipping them looks at no verdict, and so costs nothing.
      if (binomialCdf(0, kept.length, maxError) > level) continue;
      if (binomialCdf(kept.filter(({ correct }) => !correct).length, kept.length, maxError) > level) break;
      last = threshold;
    }
    return last ?? [];
  });
  return reached.length > 0 ? Math.min(...reached) : null;
}
