import { sum } from "../../base/collections.js";
import { normalDensity } from "../../stats/normal.js";
import type { Interval } from "../../stats/quantile.js";

const LOG_RATIOS = { from: -5, to: 2.5 };
const LARGEST_SPREAD = 3;
const KERNEL_REACH = 5;

/** A posterior median with its central 95% interval. */
export interface Credible {
  estimate: number;
  interval: Interval;
}

/** All on the scale of log M. */
export interface GroupPosterior {
  mean: Credible;
  spread: Credible;
  units: Credible[];
}

/**
 * The posterior of Fleming's (2017) group model, by integration on a grid: log M ~ normal(mean, spread), with a standard
 * normal prior on the mean, and on the spread a uniform times a half-normal. A smaller `step` refines both grids.
 */
export function groupPosterior(likelihoods: readonly ((logRatio: number) => number)[], step: number): GroupPosterior {
  const grid = Array.from(
    { length: Math.round((LOG_RATIOS.to - LOG_RATIOS.from) / step) + 1 },
    (_, index) => LOG_RATIOS.from + index * step,
  );
  const units = likelihoods.map((likelihood) => Float64Array.from(grid.map(likelihood)));
  // Even in the square root, which resolves the small spreads where the prior peaks.
  const count = Math.round(Math.sqrt(LARGEST_SPREAD) / (2 * step));
  const roots = Array.from({ length: count }, (_, index) => ((index + 0.5) * Math.sqrt(LARGEST_SPREAD)) / count);

  const layers = roots.map((root) => {
    const kernel = normalKernel(root ** 2 / step);
    const marginals = units.map((unit) => smoothed(unit, kernel));
    const logPrior = Math.log(spreadPrior(root ** 2) * root);
    const logs = grid.map((mean, at) =>
      marginals.reduce((total, marginal) => total + Math.log(marginal[at]!), logPrior - mean ** 2 / 2),
    );
    return { kernel, marginals, logs };
  });
  const top = Math.max(...layers.map(({ logs }) => Math.max(...logs)));
  const [ofMean, ofUnits] = [grid.map(() => 0), units.map(() => grid.map(() => 0))];
  const ofSpread = layers.map(({ kernel, marginals, logs }) => {
    const weights = logs.map((log) => Math.exp(log - top));
    if (sum(weights) < 1e-8) return 0;
    for (const [at, weight] of weights.entries()) ofMean[at]! += weight;
    for (const [index, marginal] of marginals.entries()) {
      // What the other units say of the mean, spread out, is this unit's prior.
      const prior = smoothed(
        marginal.map((own, at) => (own > 0 ? weights[at]! / own : 0)),
        kernel,
      );
      for (const [at, value] of prior.entries()) ofUnits[index]![at]! += value * units[index]![at]!;
    }
    return sum(weights);
  });
  const { estimate, interval } = credible(roots, ofSpread);
  return {
    mean: credible(grid, ofMean),
    spread: { estimate: estimate ** 2, interval: [interval[0] ** 2, interval[1] ** 2] },
    units: ofUnits.map((weights) => credible(grid, weights)),
  };
}

/** The density of u·|z| at x: the integral of 2φ(t)/t from x up, taken in log t. */
function spreadPrior(x: number): number {
  const step = 0.02;
  let total = 0;
  for (let log = Math.log(x) + step / 2; log < 2.2; log += step) total += 2 * normalDensity(Math.exp(log)) * step;
  return total;
}

/** Normal weights from the centre outwards, with `sd` in grid steps. Both sides together sum to 1. */
function normalKernel(sd: number): Float64Array {
  const weights = new Float64Array(Math.ceil(KERNEL_REACH * sd) + 1).map((_, distance) =>
    Math.exp(-0.5 * (distance / sd) ** 2),
  );
  const total = 2 * sum(weights) - weights[0]!;
  return weights.map((weight) => weight / total);
}

/** Beyond its ends the curve stays level, as a likelihood does when M nears 0. */
function smoothed(curve: Float64Array, kernel: Float64Array): Float64Array {
  const reach = kernel.length - 1;
  const padded = new Float64Array(curve.length + 2 * reach).fill(curve[0]!, 0, reach).fill(curve.at(-1)!, reach);
  padded.set(curve, reach);
  const result = new Float64Array(curve.length);
  for (let at = 0; at < curve.length; at++) {
    const centre = at + reach;
    let total = kernel[0]! * padded[centre]!;
    for (let distance = 1; distance <= reach; distance++)
      total += kernel[distance]! * (padded[centre - distance]! + padded[centre + distance]!);
    result[at] = total;
  }
  return result;
}

/** Each weight covers the half steps on both sides of its point. */
function credible(points: readonly number[], weights: readonly number[]): Credible {
  const total = sum(weights);
  const quantile = (share: number): number => {
    let left = share * total;
    for (const [index, weight] of weights.entries()) {
      if (left <= weight) return points[index]! + (left / weight - 0.5) * (points[1]! - points[0]!);
      left -= weight;
    }
    return Number.NaN;
  };
  return { estimate: quantile(0.5), interval: [quantile(0.025), quantile(0.975)] };
}
