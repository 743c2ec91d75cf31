// The starter study's sweep on its first questions: the engine against a plain loop.
import { availableParallelism } from "node:os";
import { packagePath } from "../../dist/base/files.js";
import { terminalObserver } from "../../dist/cli/terminal.js";
import { LlamaEngine } from "../../dist/engine/llama/llama-engine.js";
import { locateModel, obtainModel } from "../../dist/models/locate-model.js";
import { workloadOf } from "../../dist/runs/ask.js";
import { loadDataset } from "../../dist/study/datasets.js";
import { loadStudy } from "../../dist/study/load-study.js";
import { planStudy } from "../../dist/tasks/plan.js";
import { openPlainLoop } from "./plain-loop.js";
import { timed, verdict } from "./timing.js";

const WAVES = 2;

export async function benchSweep() {
  const { study, folder } = loadStudy(packagePath("prereg", "starter.yaml"));
  const size = study.engine.questionsPerWave;
  const dataset = await loadDataset({ ...study.datasets[0], limit: WAVES * size }, folder, terminalObserver);
  const job = planStudy(study, [dataset]).stages[0].job(() => []);
  const { path } = await obtainModel(locateModel(study.models[0].source, folder), terminalObserver);
  const threads = availableParallelism();
  const engine = await LlamaEngine.open({ path, device: "cpu", binding: "direct", threads, promptStyle: "auto" });
  await engine.load(workloadOf(job, size));
  const plain = await openPlainLoop(path, { threads, ...study.sampler });

  const total = { engine: 0, plain: 0, trials: 0, same: 0, evaluated: 0, said: 0 };
  // In turns, since a machine's speed drifts.
  for (let start = 0; start < job.items.length; start += size) {
    const wave = job.items.slice(start, start + size).map(({ prompt, draws }) => ({ prompt, draws }));
    const ours = await timed(() => engine.generate(wave));
    total.engine += ours.seconds;
    total.evaluated += ours.result.tokensEvaluated;
    for (const [index, { prompt, draws }] of wave.entries()) {
      const { tokens } = (await engine.survey([prompt])).example;
      for (const [each, draw] of draws.entries()) {
        const { seconds, result } = await timed(() => plain.trial(tokens, draw));
        total.plain += seconds;
        total.trials++;
        total.said += result.tokens.length;
        if (result.tokens.join() === ours.result.replies[index][each].tokens.join()) total.same++;
      }
    }
  }
  await Promise.all([engine.close(), plain.close()]);

  console.log(
    `  ${study.models[0].name}, ${total.trials} trials, ${(total.said / total.trials).toFixed(1)} tokens an answer; ${total.same} are the same on both sides`,
  );
  console.log(`  plain loop: ${(total.trials / total.plain).toFixed(1)} trials/s`);
  console.log(`  engine: ${(total.trials / total.engine).toFixed(1)} trials/s, ${total.evaluated} tokens evaluated`);
  verdict("times as fast", total.plain / total.engine, { atLeast: 8 });
}
