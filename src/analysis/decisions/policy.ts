import { InputError } from "../../base/errors.js";
import type { Scale } from "../../inputs/trials/series.js";
import { type Calibration, calibrated } from "../../stats/calibration.js";
import { passes } from "./answers.js";
import { type Thresholds, thresholdFor } from "./costs.js";

/** policy.json. It holds for this model, prompt, temperature and kind of question alone. */
export interface Policy extends Thresholds {
  formatVersion: 1;
  model: string;
  dataset: string;
  temperature: number | null;
  signal: string;
  /** The thresholds and the calibration of an `uncertainty` are on its negative. */
  scale: Scale;
  simulated: boolean;
  /** Null if the thresholds minimise cost instead. */
  guarantee: { maxError: number; confidence: number } | null;
  calibration: Calibration;
}

export interface PolicyDecision {
  action: "answer" | "review";
  /** Of the answer being right; null without a confidence. */
  probability: number | null;
}

/**
 * Applies the policy.json of `metacog decide` to one answer. `confidence` is the policy's signal, as the trials held it.
 *
 * @example applyPolicy(policy, { confidence: -0.21, domain: "Geography" }); // { action: "answer", probability: 0.93 }
 */
export function applyPolicy(
  policy: Policy,
  answer: { confidence: number | null; domain?: string | undefined },
): PolicyDecision {
  if (policy?.formatVersion !== 1)
    throw new InputError('This is no policy of format version 1. Write one with "metacog decide", or upgrade metacog.');
  if (typeof answer.confidence !== "number" || Number.isNaN(answer.confidence))
    return { action: "review", probability: null };
  const confidence = policy.scale === "uncertainty" ? -answer.confidence : answer.confidence;
  const action = passes({ confidence }, thresholdFor(policy, answer.domain)) ? "answer" : "review";
  return { action, probability: calibrated(policy.calibration, confidence) };
}
