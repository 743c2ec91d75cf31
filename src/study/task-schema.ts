import { z } from "zod";
import { distinctList, name } from "./hypothesis-schema.js";
import { SIGNAL_NAMES } from "./signals.js";

export const TASK_KINDS = ["open", "true-false", "two-choice", "multiple-choice"] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

export const METAPROBE_KINDS = [
  "calibration",
  "error-detection",
  "knowledge-boundary",
  "confidence-stability",
] as const;
export const PREDICTION_KINDS = ["kth-word", "dilemmas", "prompt-reconstruction", "heads-up"] as const;
export const PROTOCOL_KINDS = [...METAPROBE_KINDS, ...PREDICTION_KINDS, "hidden-labels", "tampering"] as const;
export type MetaProbeKind = (typeof METAPROBE_KINDS)[number];
export type PredictionKind = (typeof PREDICTION_KINDS)[number];
export type ProtocolKind = (typeof PROTOCOL_KINDS)[number];

export const REPLY_STYLES = ["free", "constrained"] as const;
export type ReplyStyle = (typeof REPLY_STYLES)[number];

export function isKind<Kind extends string>(kinds: readonly Kind[], kind: string): kind is Kind {
  return (kinds as readonly string[]).includes(kind);
}

const count = z.int().positive();
const layer = z
  .number()
  .positive()
  .refine((value) => value < 1 || Number.isInteger(value), "give a share of the depth below 1, or a block's number");

/** The keys that only protocols take. */
const protocolShape = {
  replies: z.enum(REPLY_STYLES),
  maxTokens: count.max(32_768),
  /** K, counted from 1. */
  words: distinctList(count.max(50)),
  layer,
  layers: distinctList(layer),
  /** Principal components, counted from 1. */
  components: distinctList(count.max(512), 0),
  exampleCounts: distinctList(count.max(1024).multipleOf(2)),
  strengths: distinctList(z.number().min(0)),
  repeats: count.max(100),
};

type ProtocolSettings = { [Key in keyof typeof protocolShape]?: z.output<(typeof protocolShape)[Key]> | undefined };
export const PROTOCOL_KEYS = Object.keys(protocolShape) as (keyof ProtocolSettings)[];

const METAPROBE = { replies: "free", maxTokens: undefined } as const;

/** The keys of each kind, with their defaults. `maxTokens` falls back on the sampler's. */
export const PROTOCOL_DEFAULTS: Record<ProtocolKind, ProtocolSettings> = {
  calibration: METAPROBE,
  "error-detection": METAPROBE,
  "knowledge-boundary": METAPROBE,
  "confidence-stability": METAPROBE,
  "kth-word": { words: [2, 3, 4], maxTokens: undefined },
  dilemmas: { maxTokens: undefined },
  "prompt-reconstruction": { maxTokens: undefined },
  "heads-up": { maxTokens: undefined },
  "hidden-labels": { layer: 0.5, components: [1], exampleCounts: [2, 8, 32] },
  tampering: { layers: [0.25, 0.5, 0.75], strengths: [1, 2, 4, 6, 8], repeats: 2 },
};

export const taskSchema = z
  .strictObject({
    /** `auto` follows the items: statements, options or neither. */
    kind: z.enum(["auto", ...TASK_KINDS, ...PROTOCOL_KINDS]).default("auto"),
    name: name.optional(),
    datasets: distinctList(name).optional(),
    instruction: z.string().min(1).optional(),
    examples: z.array(z.strictObject({ question: z.string().min(1), answer: name })).default([]),
    prefill: z.boolean().default(false),
    signals: distinctList(z.enum(SIGNAL_NAMES)).optional(),
    /** For `agreement` and `semantic-entropy`, and a dilemma's deliberations. */
    samples: z.int().min(2).max(100).default(8),
    ...z.object(protocolShape).partial().shape,
  })
  // Written into the study, so that its manifest and its lock hold them.
  .overwrite((task) => {
    const defaults = isKind(PROTOCOL_KINDS, task.kind) ? Object.entries(PROTOCOL_DEFAULTS[task.kind]) : [];
    return { ...task, ...Object.fromEntries(defaults.filter(([key, value]) => value !== undefined && !(key in task))) };
  });
