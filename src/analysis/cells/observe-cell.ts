import { sum } from "../../base/collections.js";
import { asProbability, type Trial } from "../../inputs/trials/series.js";
import { assessTable, type TableOptions } from "../../sdt/assess-table.js";
import type { Flag } from "../../sdt/flags.js";
import { rankTrials } from "../../stats/ranked-trials.js";
import type { Cell } from "../results.js";
import { type Binning, binOf } from "./binning.js";
import { type CellTrials, CellWeigher } from "./cell-weigher.js";
import type { CellJob, Resampled } from "./resample-cells.js";
import type { Slice } from "./slices.js";

/** How a slice's trials are turned into a cell. */
export interface Reading {
  /** Indexes into the series' signals: the one that is measured, and one that a trial must have too. */
  signal: number;
  alongside: number;
  /** An index into the series' other scorers; null for its own. */
  scorer: number | null;
  ratings: number;
  s: number;
}

export interface ObservedCell {
  job: Omit<CellJob, "keep">;
  complete(resampled: Resampled): Cell;
}

export function hasSignal({ confidences }: Trial, signal: number): boolean {
  return !Number.isNaN(confidences[signal]);
}

/** Measures a cell's own trials, and readies them for resampling. `clusters` numbers the questions. */
export function observeCell(
  slice: Slice,
  { signal, alongside, scorer, s }: Reading,
  { edges, emptyColumns }: Binning,
  clusters: ReadonlyMap<string, number>,
  options: Pick<TableOptions, "pad" | "minTrials" | "minDPrime">,
): ObservedCell {
  const { model, design, signals } = slice.series;
  const { name, scale } = signals[signal]!;
  const used = slice.trials.filter((trial) => hasSignal(trial, signal) && hasSignal(trial, alongside));
  const scored = used.map(({ question, correct, otherVerdicts, confidences }) => ({
    cluster: clusters.get(question)!,
    correct: scorer === null ? correct : otherVerdicts![scorer]!,
    confidence: confidences[signal]!,
    probability: Math.min(1, asProbability(confidences[signal]!, scale)),
  }));
  const trials: CellTrials = {
    ranked: rankTrials(scored, edges),
    choices:
      design === "choice"
        ? {
            clusters: Int32Array.from(scored, ({ cluster }) => cluster),
            places: Int32Array.from(used, (trial) =>
              placeInTable(trial, binOf(trial.confidences[signal]!, edges), edges.length + 1),
            ),
          }
        : null,
  };
  const { counts: weighed, measures } = new CellWeigher(trials).weigh(new Int32Array(clusters.size).fill(1));
  const counts = { s1: [...weighed.s1], s2: [...weighed.s2] };
  const { values, plan, flags, logLikelihood, type2Criteria } = assessTable(counts, {
    ...options,
    design,
    s,
    emptyColumns,
  });
  const { accuracy, auroc2, ece, brier } = measures;

  const cautions: Flag[] = [];
  if (auroc2 < 0.5) cautions.push("reversed-scale");
  if (Number.isNaN(asProbability(0, scale))) cautions.push("no-probability");
  if (used.some(({ subject }) => subject !== used[0]!.subject)) cautions.push("pooled-subjects");
  // Sorted, so that the order of rows changes no digit.
  const meanConfidence =
    used.length > 0 ? sum(Float64Array.from(scored, ({ confidence }) => confidence).sort()) / used.length : null;
  const { task, dataset, temperature, domain, subject, by, isReference } = slice;
  const head = { task, model, dataset, temperature, domain, subject, by, design, signal: name, isReference };
  const size = { n: used.length, leftOut: slice.trials.length - used.length, counts, edges, s };
  return {
    job: { trials, plan, observed: { ...values, accuracy, auroc2, ece, brier } },
    complete: ({ values: estimates, ci, droppedResamples, isUnstable }) => ({
      ...head,
      ...size,
      ...estimates,
      logLikelihood,
      type2Criteria,
      meanConfidence,
      ci,
      droppedResamples,
      flags: [...new Set([...flags, ...cautions, ...(isUnstable ? (["unstable-interval"] as const) : [])])],
    }),
  };
}

/** Columns run from "responded S1, surest" to "responded S2, surest", and S2's row follows S1's. */
function placeInTable({ isS2, correct }: Trial, rating: number, ratings: number): number {
  const column = isS2 === correct ? ratings + rating : ratings - 1 - rating;
  return (isS2 ? 2 * ratings : 0) + column;
}
