import { sum } from "../base/collections.js";

/** log Σ exp(value), without overflow. */
export function logSumExp(values: readonly number[]): number {
  const max = Math.max(...values);
  return Number.isFinite(max) ? max + Math.log(sum(values.map((value) => Math.exp(value - max)))) : max;
}

/** Log-probabilities, rescaled to probabilities that sum to 1. */
export function softmax(values: readonly number[]): number[] {
  const normaliser = logSumExp(values);
  return values.map((value) => Math.exp(value - normaliser));
}
