import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../base/collections.js";
import { describeDifference, differences } from "../base/differences.js";
import { InputError } from "../base/errors.js";
import { writeWhole } from "../base/files.js";
import type { Observer } from "../base/observer.js";
import { checkAbilities, surveyJob } from "./ask.js";
import { isRunFolder, type Manifest, readManifest, settingsOf, writeManifest } from "./manifest.js";
import type { PreparedRun } from "./prepare-run.js";
import { type OpenRun, recordCount, runShare, runStage } from "./run-stage.js";
import { openStages, shardFolder, shareOf } from "./shards.js";

/** Runs a study's inference into `out`, or what is left of it. The caller holds the folder's lock. */
export async function runStudy(prepared: PreparedRun, out: string, observer: Observer): Promise<void> {
  const run = await openRun(prepared, prepared.manifest, out, observer);
  for (const stage of prepared.stages) await runStage(run, stage, prepared.models.get(stage.model)!);
}

/**
 * Runs a shard's waves of every stage that needs nothing but what is merged in `out`. It returns how many records
 * those are, and how many stages must wait for a merge. The caller holds the lock of the shard's folder.
 */
export async function runShard(
  prepared: PreparedRun,
  out: string,
  shard: NonNullable<Manifest["shard"]>,
  observer: Observer,
): Promise<{ trials: number; waitingStages: number }> {
  const { manifest, stages, models } = prepared;
  storedRun(out, manifest);
  const run = await openRun(prepared, { ...manifest, shard }, shardFolder(out, shard), observer);
  const open = openStages(stages, manifest, out);
  let trials = 0;
  for (const { stage, work } of open) {
    if (!work) continue;
    const share = shareOf(work, shard);
    await runShare(run, stage, models.get(stage.model)!, share);
    trials += recordCount(share);
  }
  return { trials, waitingStages: open.filter(({ work }) => !work).length };
}

async function openRun(prepared: PreparedRun, wanted: Manifest, folder: string, observer: Observer): Promise<OpenRun> {
  const stored = storedRun(folder, wanted);
  if (stored?.shard && !wanted.shard)
    throw new InputError(`${folder}: is a shard. Name the folder above "shards" as --out.`);
  if (!stored && prepared.stages.length > 1) await preflight(prepared);
  const manifest = stored ?? wanted;
  for (const { name, file } of manifest.datasets)
    writeWhole(join(folder, file), prepared.datasets.find((dataset) => dataset.name === name)!.snapshot);
  writeManifest(folder, manifest);
  return { folder, manifest, observer };
}

/** A run that saved nothing commits its folder to nothing. */
function holdsRecords(out: string): boolean {
  return ["trials", "stages"]
    .map((inner) => join(out, inner))
    .some((inner) => existsSync(inner) && readdirSync(inner).some((file) => statSync(join(inner, file)).size > 0));
}

/** The manifest of the run that a folder holds, which must have the wanted settings. Null if it holds none. */
export function storedRun(out: string, wanted: Manifest): Manifest | null {
  if (!holdsRecords(out)) return null;
  if (!isRunFolder(out))
    throw new InputError(`${out}: holds trials but no manifest.json. Restore it, or choose another --out.`);
  const stored = readManifest(out);
  const changes = differences(settingsOf(stored), settingsOf(wanted));
  if (changes.length === 0) return stored;
  const remedy = changes.every(({ key }) => /^(analysis|hypotheses)/.test(key))
    ? `To analyse its trials in the new way, use "metacog analyze" with --study.`
    : "Restore the settings to resume it, or choose another --out.";
  const listed = changes.slice(0, 5).map(describeDifference).join("; ");
  throw new InputError(
    `${out}: holds a run with other settings: ${listed}${changes.length > 5 ? "; and more" : ""}. ${remedy}`,
  );
}

/** Opens every model, asks what it can do and measures every known prompt, so that a long run does not fail hours in. */
async function preflight({ stages, models }: PreparedRun): Promise<void> {
  const stagesOf = groupBy(stages, ({ model }) => model);
  for (const [name, model] of models) {
    await model.withEngine(async (engine) => {
      for (const stage of stagesOf.get(name) ?? []) {
        const job = stage.job(() => []);
        if (job.items.length > 0) await surveyJob(engine, job, name);
        else checkAbilities(engine, job, name);
      }
    });
  }
}
