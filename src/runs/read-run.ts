import { basename, resolve } from "node:path";
import { sum } from "../base/collections.js";
import type { Series, Source } from "../inputs/trials/series.js";
import { stageReader } from "./journal.js";
import { type Manifest, readManifest } from "./manifest.js";
import { readBlock } from "./read-block.js";
import { storedQuestions } from "./scorings.js";

export interface Run {
  manifest: Manifest;
  series: Series[];
  source: Source;
}

/** Reads a run folder, finished or not. `scorer` replaces the study's as the primary one. */
export function readRun(folder: string, scorer?: string): Run {
  const manifest = readManifest(folder);
  const read = stageReader(folder);
  const source: Source = {
    name: basename(resolve(folder)),
    kind: "run",
    read: 0,
    used: 0,
    leftOut: {},
    columns: {},
    notes: [],
  };
  const leaveOut = (reason: string, count: number): void => {
    if (count > 0) source.leftOut[reason] = (source.leftOut[reason] ?? 0) + count;
  };

  const series = manifest.blocks.map((block) => {
    const questions = new Map(
      storedQuestions(folder, manifest, block.dataset).map((question) => [question.id, question]),
    );
    const whole = readBlock({ folder, manifest, block, read, questions, scorer: scorer ?? manifest.study.scorer });
    const seen = new Set<string>();
    const trials = whole.trials.filter(({ question, temperature }) => {
      const key = `${temperature} ${question}`;
      return !seen.has(key) && seen.add(key);
    });
    const withoutConfidence = trials.filter(({ confidences }) => Number.isNaN(confidences[0])).length;
    source.read += whole.trials.length;
    leaveOut("repeats an earlier trial", whole.trials.length - trials.length);
    leaveOut("has no answer or no confidence", withoutConfidence);
    const label = `${block.model} on ${block.dataset} (${block.task})`;
    if (trials.length < block.trials)
      source.notes.push(`${label} is unfinished: it has ${trials.length} of ${block.trials} trials.`);
    if (block.unusable.length > 0) {
      source.notes.push(`${label} left out ${block.unusable.length} items whose options refer to one another.`);
    }
    return { ...whole, trials };
  });
  source.used = source.read - sum(Object.values(source.leftOut));
  for (const { name, labelDomains } of manifest.study.datasets) {
    const unlabelled =
      series.find(({ dataset }) => dataset === name)?.trials.filter(({ domain }) => domain === null) ?? [];
    const count = new Set(unlabelled.map(({ question }) => question)).size;
    if (labelDomains)
      source.notes.push(
        `The domains of ${name} are model-labelled, by ${labelDomains.model}; ${count} questions got no readable label.`,
      );
  }
  return { manifest, series: series.filter(({ trials }) => trials.length > 0), source };
}
