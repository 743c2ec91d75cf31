import { type Interval, percentileInterval } from "../stats/quantile.js";

/** Dropping more than one tail's worth of resamples could move an end of the interval anywhere. */
const STABLE_DROPPED_SHARE = 0.025;

export interface Estimates<Measure extends string> {
  values: Record<Measure, number | null>;
  /** 95% percentile bootstrap intervals. */
  ci: Record<Measure, Interval | null>;
  /** How many resamples gave no estimate, for the measures where any did. */
  droppedResamples: Partial<Record<Measure, number>>;
  isUnstable: boolean;
}

/** Joins point estimates with their bootstrap distributions. NaN becomes null, and a null has no interval. */
export function withIntervals<Measure extends string>(
  measures: readonly Measure[],
  observed: Record<Measure, number>,
  drawsOf: (measure: Measure) => Float64Array,
): Estimates<Measure> {
  const result = { values: {}, ci: {}, droppedResamples: {}, isUnstable: false } as Estimates<Measure>;
  for (const measure of measures) {
    const isEstimated = Number.isFinite(observed[measure]);
    const draws = isEstimated ? drawsOf(measure) : new Float64Array();
    const { interval, dropped } = percentileInterval(draws);
    result.values[measure] = isEstimated ? observed[measure] : null;
    result.ci[measure] = interval;
    if (dropped > 0) result.droppedResamples[measure] = dropped;
    if (dropped > STABLE_DROPPED_SHARE * draws.length) result.isUnstable = true;
  }
  return result;
}
