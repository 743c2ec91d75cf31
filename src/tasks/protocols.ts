import type { ProtocolKind } from "../study/task-schema.js";
import { dilemmas } from "./introspect/dilemmas.js";
import { headsUp } from "./introspect/heads-up.js";
import { kthWord } from "./introspect/kth-word.js";
import { promptReconstruction } from "./introspect/prompt-reconstruction.js";
import { metaProbe } from "./metaprobe/metaprobe.js";
import type { Protocol } from "./protocol.js";
import { hiddenLabels } from "./reality-check/hidden-labels.js";
import { tampering } from "./reality-check/tampering.js";

export const PROTOCOLS: Record<ProtocolKind, Protocol> = {
  calibration: metaProbe,
  "error-detection": metaProbe,
  "knowledge-boundary": metaProbe,
  "confidence-stability": metaProbe,
  "kth-word": kthWord,
  dilemmas,
  "prompt-reconstruction": promptReconstruction,
  "heads-up": headsUp,
  "hidden-labels": hiddenLabels,
  tampering,
};
