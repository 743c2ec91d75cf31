import { unique } from "../base/collections.js";
import type { ItemShape } from "../inputs/questions/read-items.js";
import type { StudyProblem } from "./consistency.js";
import type { Study, StudyTask } from "./schema.js";
import { isKind, METAPROBE_KINDS, PROTOCOL_DEFAULTS, PROTOCOL_KEYS, PROTOCOL_KINDS } from "./task-schema.js";

const SHAPES: Partial<Record<StudyTask["kind"], ItemShape>> = {
  "knowledge-boundary": "questions that may lack an answer",
  "kth-word": "prompts",
  dilemmas: "dilemmas",
  "prompt-reconstruction": "candidate prompts",
  "heads-up": "words",
  "hidden-labels": "labelled sentences",
  tampering: "words",
};

/** What a data set's file must hold for each of the tasks that use it. */
export function itemShapes({ tasks }: Study, dataset: string): ItemShape[] {
  const users = tasks.filter(({ datasets }) => datasets?.includes(dataset) ?? true);
  return unique(users.map(({ kind }) => SHAPES[kind] ?? "questions"));
}

/** Settings that a task would ignore, and data sets that cannot serve their tasks. */
export function protocolProblems(study: Study): StudyProblem[] {
  const problems = study.tasks.flatMap((task, index) =>
    ignoredKeys(task).map((key) => ({
      path: ["tasks", index, key],
      message: `has no meaning for this ${task.kind === "auto" ? "" : `${task.kind} `}task. Remove it`,
    })),
  );
  for (const [index, { name, invented, labelDomains }] of study.datasets.entries()) {
    const shapes = itemShapes(study, name);
    const problem = (message: string, ...key: string[]): number =>
      problems.push({ path: ["datasets", index, ...key], message });
    const hasProtocol = study.tasks.some(
      ({ kind, datasets }) => isKind(PROTOCOL_KINDS, kind) && (datasets?.includes(name) ?? true),
    );
    if (shapes.length > 1) problem(`its tasks need ${shapes.join(" and also ")}. Give each task its own "datasets"`);
    if (invented && shapes[0] !== SHAPES["knowledge-boundary"])
      problem("only a knowledge-boundary task asks about invented things. Remove it", "invented");
    if (labelDomains && hasProtocol) problem("a protocol takes its domains from the file. Remove it", "labelDomains");
  }
  if (study.scorer === "judge" && study.tasks.some(({ kind }) => isKind(METAPROBE_KINDS, kind))) {
    problems.push({ path: ["scorer"], message: "MetaProbe's answers are marked by rules. Choose another scorer" });
  }
  return problems;
}

function ignoredKeys(task: StudyTask): string[] {
  const { kind, signals, prefill, instruction, examples, replies } = task;
  if (!isKind(PROTOCOL_KINDS, kind)) return PROTOCOL_KEYS.filter((key) => task[key] !== undefined);
  const asksQuestions = isKind(METAPROBE_KINDS, kind) && kind !== "error-detection";
  const isIgnored = {
    signals,
    prefill,
    instruction: instruction && replies !== "free",
    examples: examples.length > 0 && !asksQuestions,
  };
  return [
    ...PROTOCOL_KEYS.filter((key) => task[key] !== undefined && !(key in PROTOCOL_DEFAULTS[kind])),
    ...Object.entries(isIgnored).flatMap(([key, value]) => (value ? [key] : [])),
  ];
}
