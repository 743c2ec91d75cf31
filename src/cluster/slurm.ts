import { spawnSync } from "node:child_process";
import { errorCode, WorkError } from "../base/errors.js";

export interface QueuedTask {
  job: string;
  /** Its index, in an array. */
  index: number | null;
  isRunning: boolean;
}

/** With no shell between, so that an argument stays one argument. */
function slurm(program: string, args: readonly string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 });
  if (errorCode(error) === "ENOENT") {
    throw new WorkError(
      `${program} was not found. Submit from a node of a Slurm cluster, or start each "metacog run --shard" yourself.`,
    );
  }
  if (status !== 0)
    throw new WorkError(
      `${program} failed: ${stderr?.trim().replace(/\s+/g, " ") || error?.message || "it was stopped"}`,
    );
  return stdout;
}

/** Returns the job's id. */
export function submitJob(script: string, options: readonly string[]): string {
  const reply = slurm("sbatch", ["--parsable", ...options, script]);
  const id = /^(\d+)(?:;.*)?$/m.exec(reply)?.[1];
  if (id === undefined) throw new WorkError(`sbatch named no job, and said "${reply.trim()}". Check its options.`);
  return id;
}

/** The tasks of these jobs that wait or run. Slurm forgets old ids and refuses to be asked for them, so all are listed. */
export function queuedTasks(jobs: readonly string[]): QueuedTask[] {
  if (jobs.length === 0) return [];
  return slurm("squeue", ["--noheader", "--array", "--all", "--format=%F %K %T"])
    .split("\n")
    .map((line) => line.trim().split(" "))
    .filter(([job, , state]) => jobs.includes(job!) && state !== "COMPLETING")
    .map(([job, index, state]) => ({
      job: job!,
      index: /^\d+$/.test(index!) ? Number(index) : null,
      isRunning: state !== "PENDING",
    }));
}

export function cancelJobs(jobs: readonly string[]): void {
  if (jobs.length > 0) slurm("scancel", jobs);
}
