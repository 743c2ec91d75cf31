// Runs in worker threads, so it takes and gives plain data.
import { type Estimates, withIntervals } from "../../sdt/estimates.js";
import { TableMeasurer, type TablePlan, tableMeasures } from "../../sdt/table-measurer.js";
import { seededRandom } from "../../stats/random.js";
import { drawWeights } from "../../stats/resample.js";
import { type Measure, TRIAL_MEASURES } from "../results.js";
import { type CellTrials, CellWeigher } from "./cell-weigher.js";

export interface CellJob {
  trials: CellTrials;
  plan: TablePlan;
  observed: Record<Measure, number>;
  /** The measures whose bootstrap distributions are wanted back. */
  keep: Measure[];
}

/** Cells on the same clusters, which one draw of weights serves. */
export interface Batch {
  clusters: number;
  seed: number;
  resamples: number;
  jobs: CellJob[];
}

export interface Resampled extends Estimates<Measure> {
  draws: Partial<Record<Measure, Float64Array>>;
}

/** A resample depends on the seed and its own index alone, so no digit depends on how cells are batched. */
export default function resampleCells({ clusters, seed, resamples, jobs }: Batch): Resampled[] {
  const cells = jobs.map((job) => {
    const ofTable = tableMeasures(job.plan.design);
    const measures = [...ofTable, ...TRIAL_MEASURES];
    const draws = measures.map(() => new Float64Array(resamples));
    return {
      job,
      ofTable,
      measures,
      draws,
      weigher: new CellWeigher(job.trials),
      measurer: new TableMeasurer(job.plan),
    };
  });
  const weights = new Int32Array(clusters);
  for (let index = 0; index < resamples; index++) {
    drawWeights(weights, seededRandom(seed, index));
    for (const { ofTable, draws, weigher, measurer } of cells) {
      const { counts, measures } = weigher.weigh(weights);
      const values = measurer.measure(counts);
      let column = 0;
      for (const measure of ofTable) draws[column++]![index] = values[measure];
      for (const measure of TRIAL_MEASURES) draws[column++]![index] = measures[measure];
    }
  }
  return cells.map(({ job, measures, draws }) => {
    const drawsOf = (measure: Measure): Float64Array => draws[measures.indexOf(measure)]!;
    const kept = Object.fromEntries(job.keep.map((measure) => [measure, drawsOf(measure)]));
    return { ...withIntervals(measures, job.observed, drawsOf), draws: kept };
  });
}
