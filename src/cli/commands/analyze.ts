import { basename, join, resolve } from "node:path";
import type { Command } from "commander";
import type { AnalysisOptions } from "../../analysis/analyze-trials.js";
import { type GatherOptions, gatherEvidence } from "../../analysis/gather.js";
import { portableName } from "../../base/files.js";
import { withLock } from "../../base/lock.js";
import { fileStem } from "../../inputs/folder.js";
import { REPEAT_RULES, TRIAL_ROLES } from "../../inputs/trials/options.js";
import { SCALES } from "../../inputs/trials/series.js";
import { isRunFolder } from "../../runs/manifest.js";
import { addColumnOptions, addCommand, choice, type JsonFlag, resamplesOption, wholeNumberIn } from "../arguments.js";
import { conclude } from "../conclude.js";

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
    .option("--out <folder>", "where the results go (a single run's own folder, or analysis-out/NAME)")
    .option("--study <file>", "take the settings and hypotheses from this study")
    .addOption(resamplesOption())
    .option("--threads <n>", "threads (all cores); no result depends on it", wholeNumberIn(1, 1024))
    .option("--no-robustness", "skip the other bins, variances, scorers and data sets")
    .option("--scorer <name>", "which of a run's verdicts to use")
    .option("--by <columns>", "split by these columns; repeats", (text, earlier: string[] = []) => [
      ...earlier,
      ...text.split(","),
    ])
    .addOption(choice("--scale <scale>", "what the confidence column is", SCALES))
    .addOption(choice("--repeats <rule>", "which trials of a repeated question count", REPEAT_RULES))
    .option("--questions <file>", "the questions that API responses answer");
  addColumnOptions(command, TRIAL_ROLES).action(async (paths: string[], flags: AnalyzeFlags) => {
    const evidence = await gatherEvidence(paths, flags);
    const out = flags.out || defaultFolder(paths);
    await withLock(out, "metacog", () => conclude(evidence, out, flags));
  });
}

function defaultFolder([first, ...others]: readonly string[]): string {
  if (others.length === 0 && isRunFolder(first!)) return first!;
  const folder = join(
    "analysis-out",
    portableName(fileStem(basename(resolve(first!)))) + (others.length > 0 ? `-and-${others.length}-more` : ""),
  );
  // A file may share its name with a study, whose results must stay its own.
  return isRunFolder(folder) ? `${folder}-analysis` : folder;
}
