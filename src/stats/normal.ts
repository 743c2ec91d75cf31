import cdf from "@stdlib/stats-base-dists-normal-cdf";
import quantile from "@stdlib/stats-base-dists-normal-quantile";

const DENSITY_AT_ZERO = 1 / Math.sqrt(2 * Math.PI);

/** Φ(z). For an upper tail use Φ(−z), since 1 − Φ(9) cancels to 0. */
export function normalCdf(z: number): number {
  return cdf(z, 0, 1);
}

/** Φ⁻¹(p) */
export function zScore(probability: number): number {
  return quantile(probability, 0, 1);
}

export function normalDensity(z: number): number {
  return DENSITY_AT_ZERO * Math.exp(-0.5 * z * z);
}
