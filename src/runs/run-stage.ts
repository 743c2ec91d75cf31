import { join } from "node:path";
import { z } from "zod";
import { describeDifference, differences } from "../base/differences.js";
import { InputError, WorkError } from "../base/errors.js";
import type { Observer } from "../base/observer.js";
import { type Job, recordsPerItem, type Stage } from "../tasks/stage.js";
import { askWave, surveyJob, workloadOf } from "./ask.js";
import { appendRecords, JOURNAL_REMEDY, readJournal, stageReader, trimJournal } from "./journal.js";
import { type Manifest, type StageFacts, writeManifest } from "./manifest.js";
import type { ReadyModel } from "./open-model.js";

export interface OpenRun {
  folder: string;
  manifest: Manifest;
  observer: Observer;
}

/**
 * Makes the records that a stage's journal lacks. Waves are fixed by the order of the items, and one that was
 * cut short is run again whole, so that no trial depends on when the run was stopped.
 */
export async function runStage(run: OpenRun, stage: Stage, model: ReadyModel): Promise<void> {
  const { folder, manifest, observer } = run;
  const path = join(folder, stage.file);
  const job = stage.job(stageReader(folder));
  const perItem = recordsPerItem(job);
  const total = job.items.length * perItem;
  const saved = savedRecords(path, job);
  if (saved.count === total) return;

  await model.withEngine(async (engine) => {
    const { sha256: promptSha256, example: examplePrompt } = await surveyJob(engine, job, stage.model);
    const workload = workloadOf(job, manifest.study.engine.questionsPerWave);
    const { warnings: loadWarnings, ...loaded } = await engine.load(workload);
    const { promptStyle, device, deviceNames, versions, warnings } = engine.facts;
    for (const warning of [...warnings, ...loadWarnings]) observer.warn(warning);
    const facts = { promptStyle, promptSha256, examplePrompt, device, deviceNames, ...loaded, versions };
    noteStage(run, { file: stage.file, model: stage.model, records: total, ...facts }, saved.count > 0);

    trimJournal(path, saved.bytes);
    let done = saved.count;
    if (done > 0) observer.note(`${stage.label}: resuming after ${done} of ${total}`);
    const progress = observer.start(stage.label, { total, done, unit: "trials" });
    try {
      const wave = workload.requestsPerWave;
      for (let start = wave * Math.floor(done / (wave * perItem)); start < job.items.length; start += wave) {
        const records = await askWave(engine, job, start, start + wave).catch((error: unknown) => {
          if (!(error instanceof WorkError)) throw error;
          throw new WorkError(`${stage.label}: ${error.message}. ${done} trials are saved; the same command resumes.`);
        });
        const missing = records.slice(done - start * perItem);
        appendRecords(path, missing);
        done += missing.length;
        progress.update(done);
      }
    } finally {
      progress.stop();
    }
  });
}

/** How far a journal has come. It must hold the job's first records, in order. */
function savedRecords(path: string, job: Job): { count: number; bytes: number } {
  const { records, bytes } = readJournal(path, z.object({ question: z.string(), temperature: z.number().optional() }));
  const perItem = recordsPerItem(job);
  const stray = records.findIndex(({ question, temperature }, index) => {
    const item = job.items[Math.floor(index / perItem)];
    const expected = item && "draws" in item ? item.draws[index % perItem]!.temperature : undefined;
    return item?.question !== question || (temperature !== undefined && temperature !== expected);
  });
  if (stray >= 0) throw new InputError(`${path}:${stray + 1}: is not the trial that belongs here. ${JOURNAL_REMEDY}`);
  return { count: records.length, bytes };
}

/** Records how a stage is run. One that has begun must go on in the same way, since rounding differs between them. */
function noteStage({ folder, manifest, observer }: OpenRun, facts: StageFacts, hasBegun: boolean): void {
  const earlier = hasBegun ? manifest.stages.find(({ file }) => file === facts.file) : undefined;
  if (!earlier) {
    manifest.stages = [...manifest.stages.filter(({ file }) => file !== facts.file), facts];
    writeManifest(folder, manifest);
    return;
  }
  const essentials = ({ device, binding, promptSha256 }: StageFacts): object => ({ device, binding, promptSha256 });
  const [change] = differences(essentials(earlier), essentials(facts));
  if (change) {
    throw new InputError(
      `${folder}: cannot be resumed, because its ${describeDifference(change)}. Restore that, or choose another --out.`,
    );
  }
  for (const update of differences(earlier.versions, facts.versions))
    observer.warn(`Resuming although ${describeDifference(update)}.`);
}
