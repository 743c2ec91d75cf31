import { groupBy } from "../../base/collections.js";
import { scopeKey, scopeOf } from "../labels.js";
import type { Cell, Hierarchy } from "../results.js";
import { type Credible, type GroupPosterior, groupPosterior } from "./group-posterior.js";
import { unitLikelihood } from "./unit-likelihood.js";

const FEWEST_UNITS = 3;
const STEPS = [0.04, 0.02, 0.01, 0.005];
/** In log M, so about 1% of M. */
const TOLERANCE = 0.01;

/** Group estimates of M over each model's domains, and over its subjects, at the reference temperature. */
export function hierarchiesOf(cells: readonly Cell[]): Hierarchy[] {
  return (["domain", "subject"] as const).flatMap((over) => {
    const members = cells.filter((cell) => cell.isReference && cell[over] !== null);
    return [...groupBy(members, (cell) => scopeKey(cell) + cell.model).values()].flatMap((group) => {
      const fitted = group.flatMap((cell) => {
        const likelihood =
          cell.dPrime === null || cell.flags.includes("d-prime-near-zero") ? null : unitLikelihood(cell.counts);
        return likelihood ? [{ cell, likelihood }] : [];
      });
      if (fitted.length < FEWEST_UNITS) return [];
      const { posterior, change } = refined(fitted.map(({ likelihood }) => likelihood));
      if (Number.isNaN(change)) return [];
      const units = group.map((cell) => {
        const own = posterior.units[fitted.findIndex((each) => each.cell === cell)];
        return {
          name: cell[over]!,
          n: cell.n,
          mRatio: cell.mRatio,
          interval: cell.ci.mRatio,
          shrunken: own ? asRatio(own) : null,
        };
      });
      const about = { ...scopeOf(group[0]!), model: group[0]!.model, over };
      return [
        {
          ...about,
          mRatio: asRatio(posterior.mean),
          spread: posterior.spread,
          units,
          converged: change < TOLERANCE,
          gridChange: change,
        },
      ];
    });
  });
}

/** Halves the grid's step until no estimate or interval moves. */
function refined(likelihoods: Parameters<typeof groupPosterior>[0]): { posterior: GroupPosterior; change: number } {
  const numbers = ({ mean, spread, units }: GroupPosterior): number[] =>
    [mean, spread, ...units].flatMap(({ estimate, interval }) => [estimate, ...interval]);
  let posterior = groupPosterior(likelihoods, STEPS[0]!);
  let change = Number.NaN;
  for (const step of STEPS.slice(1)) {
    const before = numbers(posterior);
    posterior = groupPosterior(likelihoods, step);
    change = numbers(posterior).reduce((most, value, index) => Math.max(most, Math.abs(value - before[index]!)), 0);
    if (change < TOLERANCE) break;
  }
  return { posterior, change };
}

function asRatio({ estimate, interval }: Credible): Credible {
  return { estimate: Math.exp(estimate), interval: [Math.exp(interval[0]), Math.exp(interval[1])] };
}
