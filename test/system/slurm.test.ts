import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { metacog, metacogJson } from "../support/cli.js";
import { readJson, scratch, write } from "../support/files.js";
import { journals, smallStudy } from "../support/sharded-study.js";
import { startSlurm, until } from "../support/slurm.js";
import { tinyModel } from "../support/tiny-model.js";

let slurm;
let model;
beforeAll(async () => {
  [slurm, model] = await Promise.all([startSlurm(), tinyModel()]);
});
afterAll(() => slurm?.stop());

test("after a task is cancelled midway, a second submit runs that shard alone, and the trials are one process's", async () => {
  const cwd = join(scratch(), "it's 100%j $(touch pwned); `x`");
  write("keep", "", cwd);
  const study = smallStudy(
    model,
    { engine: { device: "cpu", threads: 1, questionsPerWave: 1 } },
    { folder: cwd, questions: 1800 },
  );
  const [out, whole] = [join(cwd, 'out "a"'), scratch()];
  const submit = () =>
    metacogJson(["submit", study, "--shards", 3, "--out", out, "--temperatures", "0.5, 1"], { env: slurm.env, cwd });

  const first = await submit();
  expect([first.shards, first.jobs.length]).toEqual([[1, 2, 3], 2]);
  const trials = join(out, "shards", "2-of-3", "trials");
  await until(() => existsSync(trials) && readdirSync(trials).some((file) => statSync(join(trials, file)).size > 0));
  slurm.command("scancel", `${first.jobs[0].id}_2`);
  await slurm.drained();
  expect(existsSync(join(out, "report.html"))).toBe(false);
  expect((await metacog(["merge", out])).stderr).toMatch(/Unfinished: shard 2\/3 \([1-9]\d* of 1200 trials\)\./);

  expect((await submit()).shards).toEqual([2]);
  await Promise.all([slurm.drained(), metacogJson(["run", study, "--out", whole, "--temperatures", "0.5,1"])]);
  expect(journals(out)).toEqual(journals(whole));
  expect(readJson(out, "results.json").cells).toEqual(readJson(whole, "results.json").cells);
  expect((await submit()).jobs).toEqual([]);
  expect(readdirSync(join(out, "slurm")).filter((file) => file.endsWith(".log"))).toHaveLength(5);
  expect(existsSync(join(cwd, "pwned"))).toBe(false);
});

test("a stage that reads the trials gets an array of its own, and shards in the queue are not sent twice", async () => {
  const [study, out] = [smallStudy(model, { tasks: [{ kind: "open", signals: ["nlp", "p-true"] }] }), scratch()];
  const submit = (...flags) =>
    metacogJson(["submit", study, "--shards", 2, "--out", out, ...flags], { env: slurm.env });
  const held = await submit("--sbatch=--hold");
  expect(held.jobs).toHaveLength(4);
  slurm.command("scancel", `${held.jobs[0].id}_1`);
  expect(await submit()).toMatchObject({ shards: [1], stillQueued: [2] });
  slurm.command("scontrol", "release", `${held.jobs[0].id}_2`);
  await slurm.drained();
  const signals = readJson(out, "results.json").cells.filter(({ isReference }) => isReference);
  expect(signals.map(({ signal, n }) => [signal, n])).toEqual([
    ["nlp", signals[0].n],
    ["p-true", signals[0].n],
  ]);
  expect(readdirSync(join(out, "shards", "2-of-2", "stages"))).toHaveLength(1);
});
