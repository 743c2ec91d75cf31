// What a release stored must open in every later one. Never regenerate these files.
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/files.js";
import { analyze } from "../../src/index.js";
import { metacogJson } from "../support/cli.js";
import { readJsonLines } from "../support/files.js";
import { expectWithin, mean } from "../support/numbers.js";

test("a run of format 1 opens whole", async () => {
  const folder = packagePath("test", "fixtures", "run-format-1");
  const stored = readJsonLines(folder, "trials", "smollm2-135m-instruct--starter--open.jsonl").filter(
    ({ temperature }) => temperature === 1,
  );
  const { sources, cells, hypotheses } = await analyze([folder], { resamples: 0 });
  const { accuracy, meanConfidence } = cells.find(({ isReference }) => isReference);
  expect([sources[0].used, hypotheses.length]).toEqual([28, 2]);
  expectWithin(
    [accuracy, meanConfidence],
    [mean(stored.map(({ correct }) => Number(correct))), mean(stored.map(({ nlp }) => nlp))],
    1e-12,
  );
});

test("the paper's study is as its lock of format 1 says", async () => {
  expect((await metacogJson(["prereg", "check", packagePath("prereg", "paper.yaml")])).deviations).toEqual([]);
});
