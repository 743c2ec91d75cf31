import { join } from "node:path";
import type { Command } from "commander";
import { gatherEvidence } from "../../analysis/gather.js";
import { formatCount } from "../../analysis/labels.js";
import { InputError } from "../../base/errors.js";
import { portableName } from "../../base/files.js";
import { withLock } from "../../base/lock.js";
import { BINDINGS, DEVICES, PROMPT_STYLES } from "../../engine/engine.js";
import { tabulate } from "../../report/tables.js";
import { type DryRun, dryRun } from "../../runs/dry-run.js";
import { runStudy } from "../../runs/run-study.js";
import { SCORER_NAMES } from "../../scoring/scorers.js";
import { locateStudy } from "../../study/load-study.js";
import { readLock } from "../../study/prereg-lock.js";
import { TASK_KINDS } from "../../study/schema.js";
import { SIGNAL_NAMES } from "../../study/signals.js";
import {
  addCommand,
  addQuestionOptions,
  choice,
  type JsonFlag,
  listOf,
  numberIn,
  repeated,
  resamplesOption,
  wholeNumberIn,
} from "../arguments.js";
import { conclude } from "../conclude.js";
import { type StudyFlags, studyFromFlags } from "../study-from-flags.js";
import { formatBytes, printResult, tableLines, terminalObserver } from "../terminal.js";

interface RunFlags extends StudyFlags, JsonFlag {
  out?: string;
  dryRun?: boolean;
  resamples?: number;
}

export function addRun(program: Command): void {
  const command = addCommand(
    program,
    "run [study]",
    "run a study and write its report; run it again to resume",
    "run --model smollm2-135m-instruct --questions my-questions.csv",
  )
    .option("--out <folder>", "where the run goes (analysis-out/NAME)")
    .option("--limit <n>", "take the first N items of each data set", wholeNumberIn(1))
    .option("--dry-run", "show the trials, the download and the memory, and stop")
    .option(
      "--model <model>",
      "a GGUF's path, a hub reference or a name; repeats, and replaces a study's models",
      repeated,
    )
    .option("--questions <file>", "a question file or folder, in place of a study; repeats", repeated)
    .addOption(choice("--task <kind>", "how the items are asked (by what they are)", TASK_KINDS))
    .option("--signals <list>", `confidence signals, the primary one first: ${SIGNAL_NAMES.join(", ")}`, listOf(String))
    .addOption(choice("--prompt <style>", "how the prompt is written", PROMPT_STYLES))
    .option("--temperatures <list>", "as in 0.5,1", listOf(numberIn(0, 100)))
    .addOption(choice("--scorer <name>", "how open answers are marked", SCORER_NAMES))
    .option("--judge <model>", "the model that marks them, for the scorer judge")
    .option("--seed <n>", "of sampling and resampling", wholeNumberIn(0))
    .addOption(resamplesOption())
    .addOption(choice("--device <device>", "where the model runs", DEVICES))
    .addOption(choice("--binding <binding>", "how llama.cpp is called", BINDINGS))
    .option("--threads <n>", "CPU threads (all cores)", wholeNumberIn(1, 1024));
  addQuestionOptions(command).action(async (given: string | undefined, flags: RunFlags) => {
    const path = given === undefined ? given : locateStudy(given);
    const loaded = studyFromFlags(path, flags);
    const lock = path === undefined ? null : readLock(path);
    if (flags.dryRun) {
      const estimate = await dryRun(loaded, terminalObserver);
      return printResult(flags.json, estimate, () => dryRunLines(estimate));
    }
    if (flags.out === "") throw new InputError("--out is empty. Name a folder.");
    // A pilot gets a folder of its own, so that it does not stand in the way of the whole study.
    const out =
      flags.out ?? join("analysis-out", portableName(loaded.study.name) + (flags.limit ? `-limit-${flags.limit}` : ""));
    await withLock(out, "metacog", async () => {
      await runStudy(loaded, lock, out, terminalObserver);
      await conclude(await gatherEvidence([out]), out, flags);
    });
  });
}

function dryRunLines({ trials, downloadBytes, memoryBytes, models, datasets, notes }: DryRun): string[] {
  const count = (value: number | null): string => (value === null ? "unknown" : formatCount(value));
  return [
    ...tableLines(
      tabulate(models, [
        ["model", ({ name }) => name],
        ["download", (model) => formatBytes(model.downloadBytes)],
        ["memory", (model) => formatBytes(model.memoryBytes)],
      ]),
    ),
    "",
    ...tableLines(
      tabulate(datasets, [
        ["data set", ({ name }) => name],
        ["download", (dataset) => formatBytes(dataset.downloadBytes)],
        ["questions", ({ questions }) => count(questions)],
      ]),
    ),
    "",
    `Trials: ${count(trials)}`,
    `Download: about ${formatBytes(downloadBytes)}`,
    `Memory: ${memoryBytes === null ? "unknown" : `about ${formatBytes(memoryBytes)}`}, with one model held at a time`,
    ...notes,
  ];
}
