import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../base/collections.js";
import { describeDifference, differences } from "../base/differences.js";
import { InputError } from "../base/errors.js";
import { freeStem, packageVersion, writeWhole } from "../base/files.js";
import type { Observer } from "../base/observer.js";
import { locateModel } from "../models/locate-model.js";
import { RULE_SCORERS } from "../scoring/scorers.js";
import { type Dataset, loadDataset } from "../study/datasets.js";
import type { LoadedStudy } from "../study/load-study.js";
import type { Lock } from "../study/prereg-lock.js";
import type { Study, StudyModel } from "../study/schema.js";
import { type Plan, planStudy } from "../tasks/plan.js";
import { surveyJob } from "./ask.js";
import { isRunFolder, judgeName, type Manifest, readManifest, settingsOf, writeManifest } from "./manifest.js";
import { type ReadyModel, readyModel } from "./open-model.js";
import { runStage } from "./run-stage.js";
import { judgeStages } from "./scorings.js";

/** Runs a study's inference into `out`, or what is left of it. The caller holds the folder's lock. */
export async function runStudy(
  { study, folder }: LoadedStudy,
  lock: Lock | null,
  out: string,
  observer: Observer,
): Promise<void> {
  // Cheap checks come first, so that a slip is found before gigabytes are fetched.
  const entries = studyModels(study).map((model) => ({ model, location: locateModel(model.source, folder) }));
  const datasets: Dataset[] = [];
  for (const dataset of study.datasets) datasets.push(await loadDataset(dataset, folder, observer));
  const plan = planStudy(study, datasets);
  for (const { task, dataset, unusable } of plan.blocks.filter((block) => block.unusable.length > 0)) {
    observer.warn(
      `${dataset}: ${unusable.length} items are left out of ${task}, since their options refer to one another.`,
    );
  }
  const models = new Map<string, ReadyModel>();
  for (const { model, location } of entries)
    models.set(model.name, await readyModel(model, location, study.engine, observer));

  const wanted = newManifest(study, lock, [...models.values()], datasets, plan);
  const isResumed = isRunFolder(out) && holdsRecords(out);
  if (!isRunFolder(out) && holdsRecords(out)) {
    throw new InputError(`${out}: holds trials but no manifest.json. Restore it, or choose another --out.`);
  }
  const manifest = isResumed ? resumable(out, wanted) : wanted;
  if (!isResumed && plan.stages.length > 1) await preflight(plan, models);
  for (const [index, { file }] of manifest.datasets.entries()) {
    writeWhole(join(out, file), datasets.find(({ name }) => name === manifest.datasets[index]!.name)!.snapshot);
  }
  writeManifest(out, manifest);

  const questionsOf = (dataset: string): Dataset["questions"] =>
    datasets.find(({ name }) => name === dataset)!.questions;
  const judging = study.judge
    ? judgeStages(manifest, manifest.scorings[0]!, judgeName(study.judge.name), questionsOf)
    : [];
  for (const stage of [...plan.stages, ...judging])
    await runStage({ folder: out, manifest, observer }, stage, models.get(stage.model)!);
}

/** The study's models and its judge. */
export function studyModels({ models, judge }: Study): StudyModel[] {
  return judge ? [...models, { ...judge, name: judgeName(judge.name) }] : models;
}

function newManifest(
  study: Study,
  lock: Lock | null,
  models: readonly ReadyModel[],
  datasets: readonly Dataset[],
  { blocks }: Plan,
): Manifest {
  const stems: string[] = [];
  for (const { name } of datasets) stems.push(freeStem([name], stems));
  const judge = {
    name: "judge",
    scorer: "judge",
    version: models.at(-1)!.facts.sha256,
    questionsSha256: null,
    folder: "scores/judge",
  };
  return {
    formatVersion: 1,
    metacog: packageVersion(),
    platform: `${process.platform}-${process.arch}, Node ${process.versions.node}`,
    startedAt: new Date().toISOString(),
    study,
    lock,
    models: models.map(({ facts }) => facts),
    datasets: datasets.map(({ name, questions, sha256 }, index) => {
      return { name, file: `questions/${stems[index]}.jsonl`, questions: questions.length, sha256 };
    }),
    scorers: Object.fromEntries(Object.entries(RULE_SCORERS).map(([name, { version }]) => [name, version])),
    scorings: study.judge ? [judge] : [],
    blocks,
    stages: [],
  };
}

/** A run that saved nothing commits its folder to nothing. */
function holdsRecords(out: string): boolean {
  return ["trials", "stages"]
    .map((inner) => join(out, inner))
    .some((inner) => existsSync(inner) && readdirSync(inner).some((file) => statSync(join(inner, file)).size > 0));
}

function resumable(out: string, wanted: Manifest): Manifest {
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

/** Opens every model and measures every known prompt, so that a long run does not fail hours in. */
async function preflight({ stages }: Plan, models: ReadonlyMap<string, ReadyModel>): Promise<void> {
  const stagesOf = groupBy(stages, ({ model }) => model);
  for (const [name, model] of models) {
    await model.withEngine(async (engine) => {
      for (const stage of stagesOf.get(name) ?? []) {
        const job = stage.job(() => []);
        if (job.items.length > 0) await surveyJob(engine, job, name);
      }
    });
  }
}
