import { compareText, sum } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { commonSpellings, spellingNotes } from "../values.js";
import type { TrialOptions } from "./options.js";
import { countIn, type Series, SIMULATED_PREFIX, type Source, type Trial } from "./series.js";

export interface TrialFile {
  series: Series[];
  source: Source;
}

/** What all the series of one file share. */
export type SeriesFrame = Pick<Series, "design" | "signals" | "scorer" | "isPaired">;

interface Group {
  model: string;
  dataset: string;
  trials: Trial[];
}

/** Gathers a file's trials into series, and accounts for every row. */
export class TrialCollector {
  readonly source: Source;
  private readonly groups = new Map<string, Map<string, Group>>();

  constructor(
    private readonly path: string,
    name: string,
    notes: readonly string[],
  ) {
    this.source = { name, kind: "file", read: 0, used: 0, leftOut: {}, columns: {}, notes: [...notes] };
  }

  leaveOut(reason: string): void {
    this.source.read++;
    countIn(this.source.leftOut, reason);
  }

  add(model: string, dataset: string, trial: Trial): void {
    this.source.read++;
    const ofModel = this.groups.get(model) ?? this.groups.set(model, new Map()).get(model)!;
    const group = ofModel.get(dataset) ?? ofModel.set(dataset, { model, dataset, trials: [] }).get(dataset)!;
    group.trials.push(trial);
  }

  finish(frame: SeriesFrame, repeats: TrialOptions["repeats"]): TrialFile {
    const { source } = this;
    const groups = [...this.groups.values()].flatMap((ofModel) => [...ofModel.values()]);
    if (groups.length === 0) {
      const why = Object.entries(source.leftOut)
        .map(([reason, count]) => `${count}: ${reason}`)
        .join("; ");
      throw new InputError(
        `${this.path}: holds no usable trial${why && ` (${why})`}. Check the columns, or export it again.`,
      );
    }
    this.unifyDomains(groups);
    let repeated = 0;
    for (const group of groups) {
      if (frame.signals[0]!.scale === "uncertainty")
        for (const { confidences } of group.trials) confidences[0] = -confidences[0]!;
      if (!frame.isPaired) numberByContent(group.trials);
      const firsts = frame.isPaired ? firstOfEach(group.trials) : group.trials;
      repeated += group.trials.length - firsts.length;
      if (repeats === "first") group.trials = firsts;
    }
    if (repeated > 0 && repeats === "first") source.leftOut["repeats an earlier trial"] = repeated;
    else if (repeated > 0) {
      source.notes.push(
        `${repeated} trials repeat a question. All count, and are resampled together; --repeats first keeps one.`,
      );
    }
    source.used = source.read - sum(Object.values(source.leftOut));
    const series = groups
      .sort((a, b) => compareText(a.model, b.model) || compareText(a.dataset, b.dataset))
      .map((group): Series => {
        return {
          task: frame.design,
          ...group,
          ...frame,
          otherScorers: [],
          isSimulated: group.model.startsWith(SIMULATED_PREFIX),
        };
      });
    return { series, source };
  }

  private unifyDomains(groups: readonly Group[]): void {
    const trials = groups.flatMap((group) => group.trials.filter(({ domain }) => domain !== null));
    const spellings = commonSpellings(trials.map(({ domain }) => domain!));
    for (const trial of trials) trial.domain = spellings.get(trial.domain!)!;
    this.source.notes.push(...spellingNotes(spellings));
  }
}

function firstOfEach(trials: readonly Trial[]): Trial[] {
  const seen = new Map<string, Set<string>>();
  return trials.filter(({ question, temperature, subject, by }) => {
    const condition =
      subject === null && by === null ? String(temperature) : JSON.stringify([temperature, subject, by]);
    const questions = seen.get(condition) ?? seen.set(condition, new Set()).get(condition)!;
    return !questions.has(question) && questions.add(question);
  });
}

/** Makes each trial a unit of its own, numbered so that the order of rows changes no result. */
function numberByContent(trials: Trial[]): void {
  const rest = ({ isS2, temperature, domain, subject, by }: Trial): string =>
    JSON.stringify([isS2, temperature, domain, subject, by]);
  const keyed = trials.map((trial) => ({ trial, rest: rest(trial) }));
  keyed.sort(
    (a, b) =>
      a.trial.confidences[0]! - b.trial.confidences[0]! ||
      Number(a.trial.correct) - Number(b.trial.correct) ||
      compareText(a.rest, b.rest),
  );
  for (const [index, { trial }] of keyed.entries()) trial.question = String(index);
}
