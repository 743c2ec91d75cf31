import type { Results } from "../../analysis/results.js";
import { freeStem } from "../../base/files.js";
import { labelsSection } from "./hidden-labels.js";
import { introspectSection } from "./introspect-bench.js";
import { metaProbeSection } from "./metaprobe.js";
import type { ProtocolSection } from "./section.js";
import { tamperingSection } from "./tampering.js";

/** The names of the table files that these sections can have written. */
export const PROTOCOL_TABLE_FILE = /^(metaprobe|introspect-bench|hidden-labels|tampering)(-\d+)?--.+\.(csv|md|tex)$/;

export function protocolSections({ metaprobe, introspectBench, hiddenLabels, tampering }: Results): ProtocolSection[] {
  const sections = [
    ...metaprobe.map(metaProbeSection),
    ...(introspectBench.length > 0 ? [introspectSection(introspectBench)] : []),
    ...hiddenLabels.map(labelsSection),
    ...tampering.map(tamperingSection),
  ];
  const stems: string[] = [];
  for (const { stem } of sections) stems.push(freeStem([stem], stems));
  return sections.map((section, index) => ({ ...section, stem: stems[index]! }));
}
