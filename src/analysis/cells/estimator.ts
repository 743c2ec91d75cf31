import { groupBy, sum } from "../../base/collections.js";
import type { Observer } from "../../base/observer.js";
import type { Series } from "../../inputs/trials/series.js";
import { deriveSeed } from "../../stats/random.js";
import type { AnalysisSettings } from "../../study/schema.js";
import type { Cell, Measure } from "../results.js";
import { type BatchTask, runBatches } from "./batch-runner.js";
import { type Binning, givenLevels, quantileBins } from "./binning.js";
import type { Resampled } from "./resample-cells.js";
import { hasSignal, type ObservedCell, type Reading, Sample } from "./sample.js";
import type { Slice } from "./slices.js";

const MOST_SAMPLES_PER_BATCH = 14;
/** Samples times resamples that one thread holds at once, which bounds its memory. */
const MOST_DRAWS_PER_BATCH = 1e6;
/** A table's fit costs about as much as weighing this many trials. */
const TRIALS_PER_FIT = 4000;
/** Below this many weighed trials, starting threads costs more than it saves. */
const SMALLEST_POOLED_WORK = 2e8;

/** A cell that was asked for. It is filled in by `Estimator.run`. */
export class Estimate {
  cell!: Cell;
  draws: Resampled["draws"] = {};
  readonly keep = new Set<Measure>();

  constructor(
    readonly slice: Slice,
    readonly reading: Reading,
  ) {}
}

/** Collects every cell that an analysis needs, then resamples them all together. */
export class Estimator {
  private readonly estimates = new Map<Slice, Map<string, Estimate>>();
  private readonly binnings = new Map<Series, Map<string, Binning | null>>();
  private readonly ofSeries: Map<Series, Slice[]>;
  private readonly populations: Map<string, Slice[]>;

  constructor(
    readonly slices: readonly Slice[],
    readonly settings: AnalysisSettings & { seed: number },
  ) {
    this.ofSeries = groupBy(slices, ({ series }) => series);
    this.populations = groupBy(slices, populationOf);
  }

  /** `keep` names the measures whose bootstrap distributions the caller will read. */
  request(slice: Slice, changes: Partial<Reading> = {}, keep: readonly Measure[] = []): Estimate {
    const { signal = 0, alongside = signal, scorer = null, ratings = this.settings.ratings, s = 1 } = changes;
    const reading = { signal, alongside, scorer, ratings, s };
    const known = this.estimates.get(slice) ?? this.estimates.set(slice, new Map()).get(slice)!;
    const key = JSON.stringify(reading);
    const estimate = known.get(key) ?? known.set(key, new Estimate(slice, reading)).get(key)!;
    for (const measure of keep) estimate.keep.add(measure);
    return estimate;
  }

  /** Bins are drawn per series and subject at the reference temperature, and then stay fixed. */
  binning({ series, subject }: Slice, { signal, ratings }: Pick<Reading, "signal" | "ratings">): Binning {
    const known = this.binnings.get(series) ?? this.binnings.set(series, new Map()).get(series)!;
    const once = (key: unknown[], make: () => Binning | null): Binning | null => {
      if (!known.has(JSON.stringify(key))) known.set(JSON.stringify(key), make());
      return known.get(JSON.stringify(key))!;
    };
    const valuesOf = (trials: Slice["trials"]): number[] =>
      trials.filter((trial) => hasSignal(trial, signal)).map(({ confidences }) => confidences[signal]!);
    const isBasis = (slice: Slice): boolean => slice.isReference && slice.domain === null && slice.subject === subject;
    const basis = (): Slice["trials"] => {
      const trials = this.ofSeries
        .get(series)!
        .filter(isBasis)
        .flatMap((slice) => slice.trials);
      return trials.length > 0 ? trials : series.trials.filter((trial) => trial.subject === subject);
    };
    const given =
      series.design === "choice" &&
      once([signal], () => givenLevels(valuesOf(series.trials), series.signals[signal]!.scale));
    return given || once([signal, ratings, subject], () => quantileBins(valuesOf(basis()), series.design, ratings))!;
  }

  async run(threads: number, observer: Observer): Promise<void> {
    if (this.estimates.size === 0) return;
    const { resamples } = this.settings;
    const samples = [...this.estimates.values()].flatMap((known) => [
      ...groupBy(known.values(), ({ reading }) => [reading.signal, reading.alongside, reading.scorer].join()).values(),
    ]);
    const cost = (some: readonly Estimate[][]): number =>
      sum(some.map((cells) => cells[0]!.slice.trials.length + cells.length * TRIALS_PER_FIT));
    const workers = cost(samples) * resamples < SMALLEST_POOLED_WORK ? 1 : threads;
    const size = Math.min(MOST_SAMPLES_PER_BATCH, MOST_DRAWS_PER_BATCH / resamples, samples.length / workers);
    const progress = observer.start("Resampling", { total: samples.flat().length, unit: "cells" });
    let done = 0;

    const populations = [...groupBy(samples, (cells) => populationOf(cells[0]!.slice))].sort(
      ([, a], [, b]) => cost(b) - cost(a),
    );
    const tasks = populations.flatMap(([population, members]) => {
      const count = Math.min(members.length, Math.ceil(members.length / size));
      const batches = groupBy(members.entries(), ([index]) => index % count);
      return [...batches.values()].map(
        (batch): BatchTask =>
          async (resample) => {
            const own = batch.map(([, cells]) => cells);
            await this.runBatch(population, own, resample);
            done += own.flat().length;
            progress.update(done);
          },
      );
    });
    try {
      await runBatches(tasks, Math.max(1, Math.min(workers, tasks.length)));
    } finally {
      progress.stop();
    }
  }

  /** Each of `samples` lists the cells that share one selection of trials. */
  private async runBatch(
    population: string,
    samples: readonly Estimate[][],
    resample: Parameters<BatchTask>[0],
  ): Promise<void> {
    const { resamples, seed } = this.settings;
    const clusters = numberQuestions(this.populations.get(population)!);
    const completions: ObservedCell["complete"][] = [];
    const prepared = samples.map((estimates) => {
      const sample = new Sample(estimates[0]!.slice, estimates[0]!.reading, clusters);
      const jobs = estimates.map((estimate) => {
        const { slice, reading, keep } = estimate;
        const { job, complete } = sample.observe(this.binning(slice, reading), { ...this.settings, s: reading.s });
        completions.push(complete);
        return { ...job, keep: [...keep] };
      });
      return { ranked: sample.ranked, jobs };
    });
    const results = await resample({
      clusters: clusters.size,
      seed: deriveSeed(seed, population),
      resamples,
      samples: prepared,
    });
    for (const [index, estimate] of samples.flat().entries()) {
      estimate.cell = completions[index]!(results[index]!);
      estimate.draws = results[index]!.draws;
    }
  }
}

/** Slices of one population get the same resamples of its questions, which pairs every difference between them. */
function populationOf({ series, dataset, domain, subject, by, temperature }: Slice): string {
  const shared = [dataset, domain, subject, by];
  return JSON.stringify(series.isPaired ? shared : [...shared, series.task, series.model, temperature]);
}

function numberQuestions(slices: readonly Slice[]): Map<string, number> {
  const questions = new Set<string>();
  for (const { trials } of slices) for (const { question } of trials) questions.add(question);
  return new Map([...questions].sort().map((question, index) => [question, index]));
}
