import { isHeadline } from "../analysis/cells/slices.js";
import { formatCount, formatEstimate, formatNumber, scopeLabel } from "../analysis/labels.js";
import type { Cell, Hierarchy, Results } from "../analysis/results.js";
import { differenceTable, MODEL_PAIR } from "./page/comparisons.js";
import { CELL_COLUMNS, type Column, measureColumn, primaryCells, type TextTable, tabulate } from "./tables.js";

export const MAIN_MEASURES = (["accuracy", "dPrime", "metaDPrime", "mRatio", "auroc2", "metaI2r"] as const).map(
  (measure) => measureColumn(measure),
);

/** The tables that a paper would print. They are in the page, and are written as files too. */
export function mainTables(
  results: Results,
): Record<"measures" | "domains" | "hypotheses" | "models" | "groups" | "shrunken", TextTable> {
  const { scope, model, temperature, domain, n, flags } = CELL_COLUMNS;
  const reference = primaryCells(results).filter(({ isReference }) => isReference);
  const cells = (some: Cell[]): TextTable =>
    tabulate(some, [scope, model, temperature, domain, n, ...MAIN_MEASURES, flags]);
  const keys: Column<Hierarchy>[] = [
    ["data set", scopeLabel],
    ["model", (row) => row.model],
  ];
  return {
    measures: cells(reference.filter(isHeadline)),
    domains: cells(reference.filter((cell) => cell.domain !== null)),
    hypotheses: tabulate(results.hypotheses, [
      [
        "hypothesis",
        ({ id, title, exploratory }) => `${id}${title ? `: ${title}` : ""}${exploratory ? " (exploratory)" : ""}`,
      ],
      ["registered rule", ({ registered }) => registered.outcome],
      ["holds for", ({ registered }) => registered.holdsFor.join("; ")],
      ["sound test", ({ sound }) => sound.outcome],
      ["that holds for", ({ sound }) => sound.holdsFor.join("; ")],
    ]),
    models: differenceTable(results.comparisons.models, [MODEL_PAIR]),
    groups: tabulate(results.hierarchies, [
      ...keys,
      ["over", ({ over, units }) => `${units.filter(({ shrunken }) => shrunken).length} of ${units.length} ${over}s`],
      ["group M-ratio", ({ mRatio }) => formatEstimate(mRatio.estimate, mRatio.interval)],
      ["sd of log M", ({ spread }) => formatEstimate(spread.estimate, spread.interval)],
      [
        "converged",
        ({ converged, gridChange }) => (converged ? "yes" : `no: it still moved by ${formatNumber(gridChange)}`),
      ],
    ]),
    shrunken: tabulate(
      results.hierarchies.flatMap((group) => group.units.map((unit) => ({ ...group, unit }))),
      [
        ...keys,
        ["domain", ({ over, unit }) => (over === "domain" ? unit.name : "")],
        ["subject", ({ over, unit }) => (over === "subject" ? unit.name : "")],
        ["n", ({ unit }) => formatCount(unit.n)],
        ["raw M-ratio", ({ unit }) => formatEstimate(unit.mRatio, unit.interval)],
        [
          "shrunken",
          ({ unit }) =>
            unit.shrunken
              ? formatEstimate(unit.shrunken.estimate, unit.shrunken.interval)
              : "left out: d′ near 0, or too few ratings",
        ],
      ],
    ),
  };
}
