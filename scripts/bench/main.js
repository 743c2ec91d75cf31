// npm run bench [-- sweep | overhead | analysis]. Every figure is a ratio to a peer that is timed in the same run.
import { cpus } from "node:os";
import { benchAnalysis } from "./analysis.js";
import { benchOverhead } from "./overhead.js";
import { benchSweep } from "./sweep.js";

const BENCHMARKS = { sweep: benchSweep, overhead: benchOverhead, analysis: benchAnalysis };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}; Node ${process.versions.node}`);
for (const name of names) {
  console.log(`\n${name}`);
  await BENCHMARKS[name]();
}
