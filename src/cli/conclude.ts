import { resolve } from "node:path";
import { type AnalysisOptions, analyzeTrials, type Evidence } from "../analysis/analyze-trials.js";
import { isHeadline } from "../analysis/cells/slices.js";
import { mayBeReversed } from "../analysis/findings.js";
import { formatNumber, sourceLines } from "../analysis/labels.js";
import { protocolFindings } from "../analysis/protocols/findings.js";
import type { Cell, Results } from "../analysis/results.js";
import { protocolSections } from "../report/protocols/sections.js";
import { CELL_COLUMNS, hasGeneralTrials, measureColumn, primaryCells, tabulate } from "../report/tables.js";
import { FLAG_REASONS } from "../sdt/flags.js";
import type { JsonFlag } from "./arguments.js";
import { printError, printResult, tableLines, terminalObserver } from "./terminal.js";

const MOST_ROWS = 24;

/** Analyses trials, writes the report into `out`, and prints the result. The caller holds the folder's lock. */
export async function conclude(evidence: Evidence, out: string, flags: AnalysisOptions & JsonFlag): Promise<void> {
  for (const line of evidence.sources.flatMap(sourceLines)) printError(line);
  const results = await analyzeTrials(evidence, flags, terminalObserver);
  for (const note of results.notes) printError(note);
  for (const deviation of results.engineDeviations) printError(`Deviation from the study: ${deviation}`);
  for (const { description } of results.preregistration?.deviations ?? [])
    printError(`Deviation from the lock: ${description}.`);
  const isReversed = (cell: Cell): boolean =>
    isHeadline(cell) && cell.flags.includes("reversed-scale") && mayBeReversed(cell, results.series);
  for (const { model, dataset, signal } of results.cells.filter(isReversed)) {
    terminalObserver.warn(
      `${model} on ${dataset}, ${signal}: ${FLAG_REASONS["reversed-scale"]} If so, pass --scale uncertainty.`,
    );
  }
  const { writeReport } = await import("../report/write-report.js"); // The chart libraries take a second to load.
  const report = await writeReport(results, out);
  printResult(flags.json, results, () => [...summaryLines(results), "", `Report: ${resolve(report)}`]);
}

function summaryLines(results: Results): string[] {
  const headlines = primaryCells(results).filter(isHeadline);
  const { model, scope, temperature, n, flags } = CELL_COLUMNS;
  const table = tabulate(headlines.slice(0, MOST_ROWS), [
    model,
    scope,
    temperature,
    n,
    ["accuracy", ({ accuracy }) => formatNumber(accuracy)],
    ["d′", ({ dPrime }) => formatNumber(dPrime, 2)],
    ["meta-d′", ({ metaDPrime }) => formatNumber(metaDPrime, 2)],
    measureColumn("mRatio", 2),
    measureColumn("auroc2", 2),
    ["meta-I2r", ({ metaI2r }) => formatNumber(metaI2r)],
    flags,
  ]);
  const findings = protocolFindings(results);
  return [
    ...protocolSections(results).flatMap(({ title, tables }) => ["", title, ...tableLines(tables[0]!.table)]),
    ...(findings.length > 0 ? ["", ...findings] : []),
    ...(hasGeneralTrials(results)
      ? ["", ...(results.simulated ? ["SIMULATED TRIALS"] : []), ...tableLines(table)]
      : []),
    ...(headlines.length > MOST_ROWS ? [`… and ${headlines.length - MOST_ROWS} more`] : []),
    ...(results.openRatioCaveat
      ? ["", "An M-ratio from open answers sits near 1 whatever a model knows. Judge by AUROC2 and meta-I2r."]
      : []),
    ...(results.hypotheses.length > 0 ? [""] : []),
    ...results.hypotheses.map(({ id, title, exploratory, registered, sound }) => {
      return `${id}${title ? ` (${title})` : ""}: ${registered.outcome}; by the sound test, ${sound.outcome}${exploratory ? "; exploratory" : ""}`;
    }),
  ];
}
