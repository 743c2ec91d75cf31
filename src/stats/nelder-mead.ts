import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { runInNewContext } from "node:vm";

interface Fmin {
  nelderMead(cost: (point: number[]) => number, start: number[], options: object): { x: number[] };
}

let fmin: Fmin | undefined;

/** fmin 0.0.4 exports nothing, and assigns to an undeclared `i`, which throws in a module. So it gets globals of its own. */
function loadFmin(): Fmin {
  const globals: { i: number; fmin?: Fmin } = { i: 0 };
  runInNewContext(readFileSync(createRequire(import.meta.url).resolve("fmin"), "utf8"), globals);
  return globals.fmin!;
}

/** The best point that a Nelder-Mead search finds. It gives no proof of convergence. */
export function nelderMead(cost: (point: readonly number[]) => number, start: readonly number[]): number[] {
  fmin ??= loadFmin();
  const options = { maxIterations: 2000 * start.length, minErrorDelta: 1e-11, minTolerance: 1e-8, zeroDelta: 0.1 };
  return [...fmin.nelderMead(cost, [...start], options).x];
}
