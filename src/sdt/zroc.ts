import { zScore } from "../stats/normal.js";
import { type Counts, rowTotal } from "./count-table.js";

const SMALLEST_RATE = 1e-4;

export interface ZRoc {
  slope: number;
  dA: number;
  /** Whether a rate was clipped, which then pulls the line. */
  clipped: boolean;
}

/**
 * Least squares of z(hit rate) on z(false-alarm rate) over the cuts of an unpadded table, with rates clipped to
 * [1e-4, 1 − 1e-4], and d_a = intercept × √(2/(1 + slope²)). NaN where the points fix no line.
 * A cut after an empty column would repeat a point, and is skipped.
 */
export function zRoc({ s1, s2 }: Counts): ZRoc {
  const [total1, total2] = [rowTotal(s1), rowTotal(s2)];
  let [above1, above2, clipped] = [total1, total2, false];
  let [points, sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0, 0];
  const clippedZ = (rate: number): number => {
    const inside = Math.min(1 - SMALLEST_RATE, Math.max(SMALLEST_RATE, rate));
    clipped ||= inside !== rate;
    return zScore(inside);
  };
  for (let column = 0; column < s1.length - 1; column++) {
    above1 -= s1[column]!;
    above2 -= s2[column]!;
    if (s1[column]! + s2[column]! === 0 || above1 + above2 <= 0) continue;
    const x = clippedZ(above1 / total1);
    const y = clippedZ(above2 / total2);
    points++;
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumXY += x * y;
  }
  const spread = sumXX - (sumX * sumX) / points;
  const slope = spread > 1e-10 ? (sumXY - (sumX * sumY) / points) / spread : Number.NaN;
  const intercept = (sumY - slope * sumX) / points;
  return { slope, dA: intercept * Math.sqrt(2 / (1 + slope * slope)), clipped };
}
