import { join, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Choice } from "../../analysis/decisions/candidates.js";
import { type DecideOptions, decide } from "../../analysis/decisions/decide.js";
import { parseRequirement } from "../../analysis/decisions/requirements.js";
import { type GatherOptions, gatherEvidence } from "../../analysis/gather.js";
import { sourceLines } from "../../analysis/labels.js";
import { InputError } from "../../base/errors.js";
import { writeJson } from "../../base/files.js";
import { addCommand, type JsonFlag, numberIn, repeated } from "../arguments.js";
import { decisionLines } from "../decision-lines.js";
import { printError, printResult, terminalObserver } from "../terminal.js";
import { addTrialOptions, defaultFolder } from "../trial-flags.js";

const DEFAULT_MAX_ERROR = 0.05;

interface DecideFlags
  extends GatherOptions,
    Choice,
    JsonFlag,
    Pick<DecideOptions, "maxError" | "confidence" | "reviewBudget" | "model" | "resamples"> {
  out?: string;
  errorCost?: number;
  reviewCost?: number;
  queryCost?: string[];
  cascade?: string;
  require?: string[];
}

function share(text: string): number {
  const value = text.endsWith("%") ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (value > 0 && value < 1) return value;
  throw new InvalidArgumentError("Give a share between 0 and 1, or a percentage such as 5%.");
}

export function addDecide(program: Command): void {
  const price = numberIn(0, 1e12);
  const command = addCommand(
    program,
    "decide <paths...>",
    "choose a model and when to trust it, and write policy.json",
    'decide analysis-out/starter --max-error 10% --require "coverage>=20%"',
  )
    .option(
      "--max-error <share>",
      "guarantee this error rate among the answers let through (5%, unless prices are given)",
      share,
    )
    .option("--confidence <share>", "how sure that guarantee is", share, 0.95)
    .option("--error-cost <price>", "the price of a wrong answer", price)
    .option("--review-cost <price>", "the price of a review", price)
    .option("--query-cost <price>", "the price of a query (0), or MODEL=PRICE for each model; repeats", repeated)
    .option("--review-budget <share>", "share so many reviews among the domains", share)
    .option("--cascade <first,second>", "let one model hand its unsure questions to another; needs prices")
    .option("--require <rule>", 'exit with 1 unless it is met, as in "coverage>=40%"; repeats', repeated)
    .option("--model <name>", "the model for the policy (the scorecard's first)")
    .option("--dataset <name>", "the data set, if there are several")
    .option("--task <name>", "the task, if there are several")
    .option("--temperature <t>", "the temperature (the reference one)", numberIn(0, 100))
    .option("--signal <name>", "the confidence signal (the primary one)");
  addTrialOptions(command).action(async (paths: string[], flags: DecideFlags) => {
    const requirements = (flags.require ?? []).map(parseRequirement);
    const prices = pricesOf(flags);
    const cascade = flags.cascade?.split(",").map((name) => name.trim());
    if (cascade && (new Set(cascade).size !== 2 || cascade.length !== 2))
      throw new InputError("--cascade takes two models, with a comma between.");
    if (!prices && (cascade || flags.queryCost || requirements.some(({ measure }) => measure === "cost"))) {
      throw new InputError("A cascade, a query's price and a required cost need --error-cost and --review-cost.");
    }
    const evidence = await gatherEvidence(paths, flags);
    if (evidence.series.length === 0)
      throw new InputError(`${paths[0]}: holds no answers with a confidence, so there is nothing to decide.`);
    for (const line of [
      ...(evidence.engineDeviations ?? []),
      ...evidence.sources.flatMap(sourceLines),
      ...evidence.notes,
    ])
      printError(line);
    const maxError = flags.maxError ?? (prices ? undefined : DEFAULT_MAX_ERROR);
    const decisions = await decide(evidence, { ...flags, maxError, prices, cascade, requirements }, terminalObserver);
    const out = flags.out || defaultFolder(paths);
    writeJson(join(out, "decisions.json"), decisions);
    writeJson(join(out, "policy.json"), decisions.policy);
    printResult(flags.json, decisions, () => [
      ...decisionLines(decisions),
      "",
      `Policy for ${decisions.policy.model}: ${resolve(out, "policy.json")}`,
    ]);
    if (decisions.requirements.some(({ met }) => !met)) process.exitCode = 1;
  });
}

function pricesOf({ errorCost: error, reviewCost: review, queryCost = ["0"] }: DecideFlags): DecideOptions["prices"] {
  if (error === undefined && review === undefined) return undefined;
  if (error === undefined || review === undefined)
    throw new InputError("--error-cost and --review-cost go together. Give both.");
  const queries = new Map(
    queryCost.map((text) => {
      const [, model, price] = /^(?:(.+)=)?(\d*\.?\d+(?:e-?\d+)?)$/.exec(text) ?? [];
      if (price === undefined) throw new InputError(`--query-cost "${text}" is no price. Write 0.01, or MODEL=0.01.`);
      return [model, Number(price)];
    }),
  );
  const queryOf = (model: string): number => {
    const price = queries.get(model) ?? queries.get(undefined);
    if (price === undefined) throw new InputError(`${model} has no price. Add --query-cost ${model}=PRICE.`);
    return price;
  };
  return { error, review, queryOf };
}
