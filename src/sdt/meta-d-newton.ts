import type { MetaDLikelihood } from "./meta-d-likelihood.js";

/** The largest |m|. */
export const M_BOUND = 10;
const MOST_STEPS = 200;
const MOST_HALVINGS = 40;
/** Convergence is quadratic, so the step after one this small would be about its square. */
const LAST_STEP = 1e-4;

export type FitStatus = "converged" | "on-bound" | "no-convergence";

/** Damped Newton ascent of a `MetaDLikelihood`, at O(columns) a step. */
export class NewtonSearch {
  logLikelihood = Number.NaN;
  private readonly step: Float64Array;
  private readonly trial: Float64Array;
  private readonly pivots: Float64Array;
  private readonly reducedBorder: Float64Array;

  /** With `free` as "criteria", m stays where it starts. */
  constructor(
    private readonly likelihood: MetaDLikelihood,
    private readonly free: "all" | "criteria" = "all",
  ) {
    const vector = (): Float64Array => new Float64Array(likelihood.columns);
    this.step = vector();
    this.trial = vector();
    this.pivots = vector();
    this.reducedBorder = vector();
  }

  /** Moves `point` to the nearest maximum. */
  climb(point: Float64Array): FitStatus {
    const { likelihood, step } = this;
    this.logLikelihood = likelihood.evaluate(point);
    for (let steps = 0; steps < MOST_STEPS && Number.isFinite(this.logLikelihood); steps++) {
      let damping = 0;
      while (!this.solve(damping)) {
        damping = damping === 0 ? 1e-3 : damping * 10;
        if (damping > 1e9) return "no-convergence";
      }
      let [largest, gain] = [0, 0];
      for (let j = 0; j < step.length; j++) {
        largest = Math.max(largest, Math.abs(step[j]!));
        gain += (step[j]! * likelihood.gradient[j]!) / 2;
      }
      if (Math.abs(point[0]!) >= M_BOUND && step[0]! * point[0]! >= 0) return "on-bound";
      if (damping === 0 && largest < LAST_STEP && gain < LAST_STEP) {
        for (let j = 0; j < step.length; j++) point[j]! += step[j]!;
        this.logLikelihood += gain;
        return "converged";
      }
      if (!this.advance(point)) break;
    }
    return "no-convergence";
  }

  /** Takes as much of the step as raises the likelihood within the bound. */
  private advance(point: Float64Array): boolean {
    const { likelihood, step, trial } = this;
    const room = (M_BOUND - Math.sign(step[0]!) * point[0]!) / Math.abs(step[0]!);
    for (let halvings = 0, share = Math.min(1, room); halvings < MOST_HALVINGS; halvings++, share /= 2) {
      for (let j = 0; j < step.length; j++) trial[j] = point[j]! + share * step[j]!;
      if (share === room) trial[0] = Math.sign(step[0]!) * M_BOUND;
      const value = likelihood.evaluate(trial);
      if (value >= this.logLikelihood) {
        point.set(trial);
        this.logLikelihood = value;
        return true;
      }
    }
    return false;
  }

  /** Solves curvature × step = gradient by eliminating the criteria. False unless the curvature is positive. */
  private solve(damping: number): boolean {
    const { step, pivots, reducedBorder } = this;
    const { columns, gradient, diagonal, offDiagonal, border } = this.likelihood;
    let mCurvature = diagonal[0]! + damping * (1 + Math.abs(diagonal[0]!));
    let mGradient = gradient[0]!;
    for (let j = 1; j < columns; j++) {
      const coupling = j > 1 ? offDiagonal[j - 1]! : 0;
      const factor = j > 1 ? coupling / pivots[j - 1]! : 0;
      const pivot = diagonal[j]! + damping * (1 + Math.abs(diagonal[j]!)) - factor * coupling;
      if (!(pivot > 0)) return false;
      pivots[j] = pivot;
      step[j] = gradient[j]! - (j > 1 ? factor * step[j - 1]! : 0);
      reducedBorder[j] = border[j]! - (j > 1 ? factor * reducedBorder[j - 1]! : 0);
      mCurvature -= (reducedBorder[j]! * reducedBorder[j]!) / pivot;
      mGradient -= (reducedBorder[j]! * step[j]!) / pivot;
    }
    if (this.free === "all" && !(mCurvature > 0)) return false;
    step[0] = this.free === "all" ? mGradient / mCurvature : 0;
    for (let j = columns - 1; j >= 1; j--) {
      const above = j + 1 < columns ? offDiagonal[j]! * step[j + 1]! : 0;
      step[j] = (step[j]! - reducedBorder[j]! * step[0] - above) / pivots[j]!;
    }
    return true;
  }
}
