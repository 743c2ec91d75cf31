import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, scratch, write } from "./files.js";

/** A study of a tiny model, in several waves. `changes` replace its keys. */
export function smallStudy(model, changes = {}, { folder = scratch(), questions = 10 } = {}) {
  write(
    "quiz.jsonl",
    jsonLines(
      Array.from({ length: questions }, (_, index) => ({ question: `Which is ${index}?`, answer: "abc"[index % 3] })),
    ),
    folder,
  );
  const study = {
    models: [{ name: "tiny", source: model }],
    datasets: ["quiz.jsonl"],
    temperatures: [0.5, 1, 2],
    sampler: { maxTokens: 4 },
    analysis: { resamples: 20 },
    engine: { device: "cpu", threads: 1, questionsPerWave: 2 },
  };
  return write("study.json", JSON.stringify({ ...study, ...changes }), folder);
}

/** The text of every journal of a run, by file. */
export function journals(out) {
  const files = readdirSync(out, { recursive: true }).filter((file) => /^(trials|stages|scores).*\.jsonl$/.test(file));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(out, file), "utf8")]));
}
