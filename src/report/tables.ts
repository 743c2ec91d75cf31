import { formatCount, formatEstimate, groupingLabel, MEASURE_LABELS, scopeLabel } from "../analysis/labels.js";
import type { Cell, Measure, Results } from "../analysis/results.js";

/** Text, ready for a page or a terminal. */
export interface TextTable {
  columns: string[];
  rows: string[][];
}

export type Column<Row> = [title: string, text: (row: Row) => string];

/** A column with nothing in it is left out. */
export function tabulate<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): TextTable {
  const filled = columns
    .map(([title, text]) => ({ title, cells: rows.map(text) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ""));
  return {
    columns: filled.map(({ title }) => title),
    rows: rows.map((_, row) => filled.map(({ cells }) => cells[row]!)),
  };
}

/** Whether there are trials besides a protocol's, which has tables and charts of its own. */
export function hasGeneralTrials({ series }: Pick<Results, "series">): boolean {
  return series.some(({ protocol }) => !protocol);
}

/** The cells of each series' primary signal. */
export function primaryCells({ cells, series }: Pick<Results, "cells" | "series">): Cell[] {
  const primary = new Set(
    series.map(({ task, model, dataset, signals }) => JSON.stringify([task, model, dataset, signals[0]!.name])),
  );
  return cells.filter(({ task, model, dataset, signal }) =>
    primary.has(JSON.stringify([task, model, dataset, signal])),
  );
}

export function measureColumn(measure: Measure, digits = 3): Column<Cell> {
  return [
    MEASURE_LABELS[measure],
    (cell) => (cell[measure] === undefined ? "" : formatEstimate(cell[measure], cell.ci[measure], digits)),
  ];
}

export const CELL_COLUMNS = {
  model: ["model", ({ model }) => model],
  scope: ["data set", scopeLabel],
  dataset: ["data set", (cell) => scopeLabel({ ...cell, by: {} })],
  by: ["group", ({ by }) => groupingLabel(by)],
  temperature: ["T", ({ temperature }) => String(temperature ?? "")],
  domain: ["domain", ({ domain }) => domain ?? ""],
  subject: ["subject", ({ subject }) => subject ?? ""],
  signal: ["signal", ({ signal }) => signal],
  n: ["n", ({ n }) => formatCount(n)],
  flags: ["flags", ({ flags }) => flags.join(", ")],
} satisfies Record<string, Column<Cell>>;
