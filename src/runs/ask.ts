import { InputError } from "../base/errors.js";
import { type Engine, MOST_LANES, type PromptSurvey, SPELLINGS_PER_OPTION, type Workload } from "../engine/engine.js";
import type { Job, StageRecord } from "../tasks/stage.js";

/** Room for an option's tokens, even where a tokenizer spells it letter by letter. */
const OPTION_SAMPLER = { maxTokens: 8, topK: 0, topP: 1, minP: 0 };

export function workloadOf(job: Job, questionsPerWave: number): Workload {
  const lanesPerRequest =
    job.kind === "generation"
      ? job.items[0]!.draws.length
      : SPELLINGS_PER_OPTION * job.items.reduce((most, { options }) => Math.max(most, options.length), 0);
  return {
    prompts: job.items.map(({ prompt }) => prompt),
    sampler: job.kind === "generation" ? job.sampler : OPTION_SAMPLER,
    requestsPerWave: Math.min(questionsPerWave, Math.floor(MOST_LANES / lanesPerRequest)),
    lanesPerRequest,
  };
}

/** Tokenises a job's prompts, and refuses one that leaves no room for its reply. */
export async function surveyJob(engine: Engine, job: Job, model: string): Promise<PromptSurvey> {
  const { prompts, sampler } = workloadOf(job, 1);
  const survey = await engine.survey(prompts);
  const { contextLength } = engine.facts;
  const long = survey.lengths.findIndex((length) => length + sampler.maxTokens > contextLength);
  if (long < 0) return survey;
  throw new InputError(
    `${job.items[long]!.place}: this question is too long for ${model}. Its prompt has ${survey.lengths[long]} tokens, the reply may take ${sampler.maxTokens}, and the context holds ${contextLength}. Shorten or remove it.`,
  );
}

/** The records of the items from `start` up to `end`, in order. */
export async function askWave(engine: Engine, job: Job, start: number, end: number): Promise<StageRecord[]> {
  if (job.kind === "options") {
    const items = job.items.slice(start, end);
    const scores = await engine.scoreOptions(items.map(({ prompt, options }) => ({ prompt, options })));
    return items.map((item, index) => item.toRecord(scores[index]!));
  }
  const items = job.items.slice(start, end);
  const { replies } = await engine.generate(items.map(({ prompt, draws }) => ({ prompt, draws })));
  return items.flatMap((item, index) => item.draws.map((draw, each) => item.toRecord(replies[index]![each]!, draw)));
}
