import "fmin";

interface Fmin {
  nelderMead(cost: (point: number[]) => number, start: number[], options: object): { x: number[] };
}

/** The best point that a Nelder-Mead search finds. It gives no proof of convergence. */
export function nelderMead(cost: (point: readonly number[]) => number, start: readonly number[]): number[] {
  // fmin 0.0.4 exports nothing and sets a global instead.
  const { fmin } = globalThis as unknown as { fmin: Fmin };
  const options = { maxIterations: 2000 * start.length, minErrorDelta: 1e-11, minTolerance: 1e-8, zeroDelta: 0.1 };
  return [...fmin.nelderMead(cost, [...start], options).x];
}
