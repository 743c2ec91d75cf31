import type { ProtocolTrials } from "../../runs/read-protocols.js";
import type { Cell, Results } from "../results.js";
import { labelResults } from "./hidden-labels.js";
import { predictionResults } from "./introspect-bench.js";
import { probeBoards } from "./metaprobe.js";
import type { ProtocolResults } from "./results.js";
import { tamperingResults } from "./tampering.js";

export async function protocolResults(
  runs: readonly ProtocolTrials[],
  cells: readonly Cell[],
  settings: Results["settings"],
): Promise<ProtocolResults> {
  return {
    metaprobe: await probeBoards(
      runs.flatMap(({ modules }) => modules),
      cells,
      settings,
    ),
    introspectBench: predictionResults(
      runs.flatMap(({ predictions }) => predictions),
      settings,
    ),
    hiddenLabels: labelResults(
      runs.flatMap(({ labels }) => labels),
      settings,
    ),
    tampering: tamperingResults(
      runs.flatMap(({ tampering }) => tampering),
      settings,
    ),
  };
}
