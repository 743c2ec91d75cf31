import type { z } from "zod";
import type { Draw, Prompt, Reply, SamplerSettings } from "../engine/engine.js";

/** A line of a journal. */
export interface StageRecord {
  question: string;
}

interface Item {
  /** The question's id, and its place in the user's file. */
  question: string;
  place: string;
  prompt: Prompt;
}

export interface GenerationItem extends Item {
  draws: readonly Draw[];
  toRecord(reply: Reply, draw: Draw): StageRecord;
}

export interface OptionItem extends Item {
  options: readonly string[];
  toRecord(logprobs: number[]): StageRecord;
}

/** Every item of a generation has as many draws, and gives a record for each. An option item gives one. */
export type Job =
  { kind: "generation"; sampler: SamplerSettings; items: GenerationItem[] } | { kind: "options"; items: OptionItem[] };

/** The records of an earlier stage's file, or as many as there are so far. */
export type ReadStage = <Schema extends z.ZodType>(file: string, schema: Schema) => z.output<Schema>[];

/** Journalled work with one model loaded. */
export interface Stage {
  /** Inside the run folder, with forward slashes. */
  file: string;
  label: string;
  /** Its name in the manifest. */
  model: string;
  job(read: ReadStage): Job;
}

export function recordsPerItem(job: Job): number {
  return job.kind === "options" ? 1 : (job.items[0]?.draws.length ?? 1);
}

/** A prompt whose reply is begun for the model, so that its next token is the answer. */
export function cuedPrompt(instruction: string, message: string, cue: string): Prompt {
  return { instruction, examples: [], message, cue, prefill: true };
}

/** JSON has no −∞, and the exp of anything lower is 0 anyway. */
export function storable(logprob: number): number {
  return Math.max(-745, logprob);
}
