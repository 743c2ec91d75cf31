import { compareText } from "../../base/collections.js";
import type { Outcome } from "../../stats/calibration.js";
import { type Interval, percentileInterval } from "../../stats/quantile.js";
import { deriveSeed, seededRandom } from "../../stats/random.js";
import { drawWeights } from "../../stats/resample.js";

const FOLDS = 5;

/** A model's answer to one question. One without a confidence has −∞, which no threshold lets through. */
export interface Answer extends Outcome {
  question: string;
  domain: string | null;
}

/** Null lets nothing through. */
export type Threshold = number | null;

export function passes({ confidence }: Pick<Answer, "confidence">, threshold: Threshold): boolean {
  return threshold !== null && confidence >= threshold;
}

export function hasConfidence({ confidence }: Answer): boolean {
  return Number.isFinite(confidence);
}

/** In an order that depends on the seed and the questions' ids, and on no answer. */
export function shuffled(questions: readonly string[], seed: number): string[] {
  const keys = new Map(questions.map((question) => [question, deriveSeed(seed, "split", question)]));
  return questions.toSorted((a, b) => keys.get(a)! - keys.get(b)! || compareText(a, b));
}

/** Gives every item the verdict of a rule that was fitted on the other four fifths. The items must be shuffled. */
export function crossFit<Item, Verdict>(
  items: readonly Item[],
  fit: (training: Item[]) => (item: Item) => Verdict,
): Verdict[] {
  const rules = Array.from({ length: FOLDS }, (_, fold) => fit(items.filter((_item, index) => index % FOLDS !== fold)));
  return items.map((item, index) => rules[index % FOLDS]!(item));
}

export interface MeanEstimate {
  estimate: number;
  interval: Interval | null;
}

/** A mean over questions with its 95% bootstrap interval. */
export type MeanOf = (values: readonly number[]) => MeanEstimate;

export function meanEstimator(resamples: number, seed: number): MeanOf {
  return (list) => {
    const values = Float64Array.from(list);
    const weights = new Int32Array(values.length).fill(1);
    const weighted = (): number => {
      let total = 0;
      for (let index = 0; index < values.length; index++) total += weights[index]! * values[index]!;
      return total / values.length;
    };
    const estimate = weighted();
    const random = seededRandom(deriveSeed(seed, "mean"));
    const draws = new Float64Array(resamples).map(() => {
      drawWeights(weights, random);
      return weighted();
    });
    return { estimate, interval: percentileInterval(draws).interval };
  };
}
