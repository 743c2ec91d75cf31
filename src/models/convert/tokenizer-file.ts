import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { readJson } from "../../base/validation.js";

const REMEDY = "Only Llama-family BPE tokenizers can be converted; for others, use llama.cpp's converter.";

const LLAMA3_SPLIT =
  "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+";

/** llama.cpp's name for each way of splitting text, by the steps in tokenizer.json. */
const BYTE_LEVEL_SPLITTERS = new Map([
  ["ByteLevel", "gpt-2"],
  ["Digits > ByteLevel", "smollm"],
  [`Split ${LLAMA3_SPLIT} > ByteLevel unsplit`, "llama-bpe"],
]);
/** Whether a space goes before the text, for each way in which SentencePiece vocabularies are saved. */
const SENTENCEPIECE_PREFIXES = new Map([
  ["Prepend > Replace", true],
  ["Replace", false],
  ["Metaspace", true],
  ["Metaspace unprefixed", false],
]);

/** One stage of a tokenizer's pipeline, or a sequence of them. */
const step = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  individual_digits: z.boolean().optional(),
  add_prefix_space: z.boolean().optional(),
  use_regex: z.boolean().optional(),
  prepend_scheme: z.string().optional(),
  single: z.array(z.object({ SpecialToken: z.object({ id: z.string() }).optional() })).optional(),
  get normalizers() {
    return z.array(step).optional();
  },
  get pretokenizers() {
    return z.array(step).optional();
  },
  get processors() {
    return z.array(step).optional();
  },
});
type Step = z.output<typeof step>;

const fileSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  normalizer: step.nullish(),
  pre_tokenizer: step.nullish(),
  post_processor: step.nullish(),
  model: z.object({
    type: z.literal("BPE"),
    byte_fallback: z.boolean().default(false),
    // Not z.record, which would drop a token spelled "__proto__".
    vocab: z.custom<Record<string, number>>((value) => typeof value === "object" && value !== null),
    merges: z.array(z.union([z.string().transform((merge) => merge.split(" ")), z.array(z.string())])),
  }),
});

export interface TokenizerFile {
  kind: { splitter: string } | { addsSpacePrefix: boolean };
  vocabulary: [text: string, id: number][];
  addedTokens: z.output<typeof fileSchema>["added_tokens"];
  merges: string[][];
  /** The token that goes before every text, if any. */
  startToken: string | undefined;
}

/** Reads tokenizer.json, and refuses a pipeline that llama.cpp would tokenise differently. */
export function readTokenizerFile(folder: string): TokenizerFile {
  const path = join(folder, "tokenizer.json");
  const file = readJson(path, fileSchema, REMEDY);
  const pipeline = [...flatten(file.normalizer), ...flatten(file.pre_tokenizer)].map(describe).join(" > ");
  const splitter = BYTE_LEVEL_SPLITTERS.get(pipeline);
  const addsSpacePrefix = file.model.byte_fallback ? SENTENCEPIECE_PREFIXES.get(pipeline) : undefined;
  const kind = splitter ? { splitter } : addsSpacePrefix !== undefined && { addsSpacePrefix };
  if (!kind) throw new InputError(`${path}: splits text in an unknown way (${pipeline}). ${REMEDY}`);
  return {
    kind,
    vocabulary: Object.entries(file.model.vocab),
    addedTokens: file.added_tokens,
    merges: file.model.merges,
    startToken: flatten(file.post_processor).find(({ single }) => single)?.single?.[0]?.SpecialToken?.id,
  };
}

function flatten(stage: Step | null | undefined): Step[] {
  if (!stage) return [];
  return (stage.normalizers ?? stage.pretokenizers ?? stage.processors)?.flatMap(flatten) ?? [stage];
}

function describe(stage: Step): string {
  const traits = [
    stage.type === "Split" && stage.pattern?.Regex,
    stage.individual_digits === false && "grouped",
    stage.type === "ByteLevel" && stage.add_prefix_space && "prefixed",
    stage.use_regex === false && "unsplit",
    stage.type === "Metaspace" &&
      (stage.prepend_scheme === "never" || stage.add_prefix_space === false) &&
      "unprefixed",
  ];
  return [stage.type, ...traits.filter(Boolean)].join(" ");
}
