/** P(X ≤ count) for X ~ Binomial(trials, rate), summed term by term in logarithms. `rate` lies strictly between 0 and 1. */
export function binomialCdf(count: number, trials: number, rate: number): number {
  let logTerm = trials * Math.log1p(-rate);
  let total = Math.exp(logTerm);
  for (let k = 1; k <= count; k++) {
    logTerm += Math.log(((trials - k + 1) * rate) / (k * (1 - rate)));
    total += Math.exp(logTerm);
  }
  return Math.min(1, total);
}
