import type { Command } from "commander";
import type { AnalysisOptions } from "../../analysis/analyze-trials.js";
import { type GatherOptions, gatherEvidence } from "../../analysis/gather.js";
import { withLock } from "../../base/lock.js";
import { locateStudy } from "../../study/load-study.js";
import { addCommand, type JsonFlag, wholeNumberIn } from "../arguments.js";
import { conclude } from "../conclude.js";
import { addTrialOptions, defaultFolder } from "../trial-flags.js";

interface AnalyzeFlags extends GatherOptions, AnalysisOptions, JsonFlag {
  out?: string;
}

export function addAnalyze(program: Command): void {
  const command = addCommand(
    program,
    "analyze <paths...>",
    "analyse run folders or trial files, and write a report",
    "analyze trials.csv --study prereg/paper.yaml",
  )
    .option("--study <file>", "take the settings and hypotheses from this study")
    .option("--by <columns>", "split by these columns; repeats", (text, earlier: string[] = []) => [
      ...earlier,
      ...text.split(","),
    ])
    .option("--threads <n>", "threads (all cores); no result depends on it", wholeNumberIn(1, 1024))
    .option("--no-robustness", "skip the other bins, variances, scorers and data sets, and the group estimates");
  addTrialOptions(command).action(async (paths: string[], flags: AnalyzeFlags) => {
    const evidence = await gatherEvidence(paths, { ...flags, study: flags.study && locateStudy(flags.study) });
    const out = flags.out || defaultFolder(paths);
    await withLock(out, "metacog", () => conclude(evidence, out, flags));
  });
}
