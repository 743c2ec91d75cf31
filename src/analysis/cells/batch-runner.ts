import { pathToFileURL } from "node:url";
import { packagePath } from "../../base/files.js";
import resampleCells, { type Batch, type Resampled } from "./resample-cells.js";

/** Makes a batch, has it resampled and takes the results. */
export type BatchTask = (resample: (batch: Batch) => Promise<Resampled[]>) => Promise<void>;

/** Runs the tasks on this thread, or on a pool. Only a few are begun at a time, which keeps memory flat. */
export async function runBatches(tasks: readonly BatchTask[], threads: number): Promise<void> {
  if (threads === 1) {
    for (const task of tasks) {
      await task(async (batch) => resampleCells(batch));
      await new Promise(setImmediate); // Lets Ctrl-C and the progress bar through.
    }
    return;
  }
  const { Piscina } = await import("piscina");
  const filename = pathToFileURL(packagePath("dist", "analysis", "cells", "resample-cells.js")).href;
  const pool = new Piscina<Batch, Resampled[]>({ filename, minThreads: threads, maxThreads: threads, execArgv: [] });
  const queue = tasks.values();
  const drain = async (): Promise<void> => {
    for (const task of queue) await task((batch) => pool.run(batch));
  };
  try {
    // One more than the threads, so that the next batch is ready when a thread is free.
    await Promise.all(Array.from({ length: threads + 1 }, drain));
  } finally {
    await pool.destroy();
  }
}
