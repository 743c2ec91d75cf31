// Pilots on the real starter model, which the first run downloads.
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/files.js";
import { metacogJson } from "../support/cli.js";
import { readJson, readJsonLines, scratch } from "../support/files.js";

async function pilot(study, limit) {
  const out = scratch();
  const results = await metacogJson(
    ["run", packagePath("prereg", study), "--limit", limit, "--out", out, "--device", "cpu"],
    { cwd: packagePath() },
  );
  return { results, trials: readJsonLines(out, readJson(out, "manifest.json").stages[0].file) };
}

test("the starter model answers, and its confidence tells right from wrong", async () => {
  const { results, trials } = await pilot("starter.yaml", 96);
  const cell = results.cells.find(({ isReference }) => isReference);
  expect(trials).toHaveLength(96 * 7);
  expect(cell.accuracy).toBeGreaterThan(0.25);
  expect(cell.accuracy).toBeLessThan(0.75);
  expect(cell.ci.auroc2[0]).toBeGreaterThan(0.5);
});

test("the choice study runs, with most probability on the two letters", async () => {
  const { results } = await pilot("choice.yaml", 16);
  expect(results.series.map(({ task, design, trials }) => [task, design, trials])).toEqual([
    ["true-false", "choice", 16],
    ["two-choice", "choice", 16],
  ]);
  expect(results.series[1].outsideOptions).toBeLessThan(0.25);
});
