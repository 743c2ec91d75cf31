import { type AnalysisOptions, analyzeTrials } from "./analysis/analyze-trials.js";
import { type GatherOptions, gatherEvidence } from "./analysis/gather.js";
import type { Results } from "./analysis/results.js";

export { applyPolicy, type Policy, type PolicyDecision } from "./analysis/decisions/policy.js";
export type { Cell, Results } from "./analysis/results.js";
export { InputError } from "./base/errors.js";
export { type FitOptions, fitTable, type TableFit } from "./sdt/fit-table.js";

/** The flags of `metacog analyze`, in camel case. */
export type AnalyzeOptions = GatherOptions & AnalysisOptions;

/**
 * What `metacog analyze` puts into results.json, for run folders or trial files. It writes nothing.
 *
 * @throws InputError if a file cannot be read, or can be read in two ways.
 * @example (await analyze(["trials.csv"], { resamples: 2000 })).cells[0].auroc2;
 */
export async function analyze(paths: readonly string[], options: AnalyzeOptions = {}): Promise<Results> {
  return analyzeTrials(await gatherEvidence(paths, options), options);
}
