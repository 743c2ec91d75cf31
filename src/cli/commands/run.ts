import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { gatherEvidence } from "../../analysis/gather.js";
import { formatCount } from "../../analysis/labels.js";
import { withLock } from "../../base/lock.js";
import { tabulate } from "../../report/tables.js";
import { type DryRun, dryRun } from "../../runs/dry-run.js";
import { prepareRun } from "../../runs/prepare-run.js";
import { runShard, runStudy } from "../../runs/run-study.js";
import { MOST_SHARDS, type Shard, shardFolder } from "../../runs/shards.js";
import { addCommand } from "../arguments.js";
import { conclude } from "../conclude.js";
import { addRunOptions, type RunFlags, runFromFlags } from "../run-flags.js";
import { formatBytes, printResult, tableLines, terminalObserver } from "../terminal.js";

export function addRun(program: Command): void {
  const command = addCommand(
    program,
    "run [study]",
    "run a study and write its report; run it again to resume",
    "run --model smollm2-135m-instruct --questions my-questions.csv",
  )
    .option("--dry-run", "show the trials, the download and the memory, and stop")
    .option("--shard <i/n>", 'run the i-th of n parts, from 1; "metacog merge" joins them', parseShard);
  addRunOptions(command).action(async (given: string | undefined, flags: RunFlags & { shard?: Shard }) => {
    const { loaded, lock, out } = runFromFlags(given, flags);
    const { shard } = flags;
    if (flags.dryRun) {
      const estimate = await dryRun(loaded, terminalObserver);
      return printResult(flags.json, estimate, () => dryRunLines(estimate));
    }
    if (!shard) {
      return withLock(out, "metacog", async () => {
        await runStudy(await prepareRun(loaded, lock, terminalObserver), out, terminalObserver);
        await conclude(await gatherEvidence([out]), out, flags);
      });
    }
    const folder = resolve(shardFolder(out, shard));
    const { trials, waitingStages } = await withLock(folder, "metacog", async () =>
      runShard(
        await prepareRun(loaded, lock, terminalObserver),
        out,
        { ...shard, studyFolder: loaded.folder },
        terminalObserver,
      ),
    );
    printResult(flags.json, { shard: shard.index, shards: shard.count, folder, trials, waitingStages }, () => [
      `Shard ${shard.index}/${shard.count} is done, with ${formatCount(trials)} trials: ${folder}`,
      `When all are, join them with "metacog merge".`,
      ...(waitingStages > 0
        ? [
            `${waitingStages} stages read every shard's trials. The merge runs them; after "merge --join-only", the shards can.`,
          ]
        : []),
    ]);
  });
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Write it as 2/8. Shards count from 1, and there can be ${MOST_SHARDS}.`);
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
