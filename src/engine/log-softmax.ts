const STEPS_PER_NAT = 64;
/** A million logits this far below the top add under 1e-11 to the sum. */
const NEGLIGIBLE_NATS = 40;
const DECAY = Float64Array.from({ length: NEGLIGIBLE_NATS * STEPS_PER_NAT }, (_, step) =>
  Math.exp(-(step + 0.5) / STEPS_PER_NAT),
);

/** @throws RangeError if the logits hold NaN or have no finite maximum, which only a broken model or driver gives. */
export function maxLogit(logits: Float32Array): number {
  let max = Number.NEGATIVE_INFINITY;
  for (let token = 0; token < logits.length; token++) {
    const logit = logits[token]!;
    if (logit <= max) continue;
    max = logit;
    if (Number.isNaN(max)) break;
  }
  if (!Number.isFinite(max)) throw new RangeError(`the model gave a logit of ${max}`);
  return max;
}

/**
 * `normaliser` is log Σ exp(logit) in double precision, so that logit − normaliser is a token's log-probability.
 * Each exp is a table entry times a cubic, within 2e-10 of Math.exp and several times cheaper.
 *
 * @example softmaxSummary(Float32Array.of(2, 1, 0)); // normaliser 2.4076, entropy 0.8324 nats
 */
export function softmaxSummary(
  logits: Float32Array,
  max: number = maxLogit(logits),
): { normaliser: number; entropy: number } {
  let total = 0;
  let weightedSteps = 0;
  for (let token = 0; token < logits.length; token++) {
    const steps = (max - logits[token]!) * STEPS_PER_NAT;
    if (steps >= DECAY.length) continue;
    const step = steps | 0;
    const rest = (step + 0.5 - steps) * (1 / STEPS_PER_NAT);
    const weight = DECAY[step]! * (1 + rest * (1 + rest * (0.5 + rest * (1 / 6))));
    total += weight;
    weightedSteps += weight * steps;
  }
  // The top token contributes exactly 1; rounding must not give it a probability above 1.
  const logTotal = Math.log(Math.max(1, total));
  return { normaliser: max + logTotal, entropy: logTotal + weightedSteps / (STEPS_PER_NAT * total) };
}
