import { basename } from "node:path";
import { InputError } from "../base/errors.js";
import type { Observer } from "../base/observer.js";
import type { Engine } from "../engine/engine.js";
import { LlamaEngine } from "../engine/llama/llama-engine.js";
import { type ModelLocation, obtainModel } from "../models/locate-model.js";
import type { Study, StudyModel } from "../study/schema.js";
import type { Manifest } from "./manifest.js";

/** A model that is on this machine. */
export interface ReadyModel {
  facts: Manifest["models"][number];
  /** Runs `work` on an engine that is closed afterwards, so that one model is held at a time. */
  withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result>;
}

export async function readyModel(
  model: StudyModel,
  location: ModelLocation,
  { device, binding, threads }: Study["engine"],
  observer: Observer,
): Promise<ReadyModel> {
  const { path, ...file } = await obtainModel(location, observer);
  if (model.sha256 && model.sha256.toLowerCase() !== file.sha256) {
    throw new InputError(
      `${path}: its SHA-256 is ${file.sha256}, and the study wants ${model.sha256}. Get that file, or change the study.`,
    );
  }
  return {
    facts: { name: model.name, file: basename(path), ...file },
    async withEngine(work) {
      const engine = await LlamaEngine.open({ path, device, binding, threads, promptStyle: model.prompt });
      try {
        return await work(engine);
      } finally {
        await engine.close();
      }
    },
  };
}
