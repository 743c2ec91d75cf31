import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { readJson } from "../../base/validation.js";
import type { GgufValue } from "../gguf-writer.js";
import type { LlamaConfig } from "./llama-config.js";
import { readTokenizerFile, type TokenizerFile } from "./tokenizer-file.js";

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5, byte: 6 };
/** The keys under which llama.cpp looks for tokens that end a turn. */
const END_KEYS = ["eos", "eot", "eom"];

const namedToken = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const settingsSchema = z.object({
  bos_token: namedToken,
  eos_token: namedToken,
  add_bos_token: z.boolean().nullish(),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
const generationSchema = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

export function tokenizerMetadata(folder: string, config: LlamaConfig): Record<string, GgufValue> {
  const file = readTokenizerFile(folder);
  const { texts, types } = listTokens(file, config.vocab_size, folder);
  const settings = readIfPresent(join(folder, "tokenizer_config.json"), settingsSchema);
  const generation = readIfPresent(join(folder, "generation_config.json"), generationSchema);
  const idOf = (text: string | null | undefined): number | undefined => {
    return text && texts.includes(text) ? texts.indexOf(text) : undefined;
  };

  const start = idOf(file.startToken) ?? idOf(settings?.bos_token) ?? config.bos_token_id;
  const named = [idOf(settings?.eos_token), generation?.eos_token_id, config.eos_token_id].flat();
  const ends = [...new Set(named.filter((id) => typeof id === "number"))];
  if (ends.length === 0 || ends.length > END_KEYS.length) {
    throw new InputError(`${folder}: names ${ends.length} end tokens. Give 1 to 3 as eos_token_id in config.json.`);
  }
  const template = chatTemplate(folder, settings?.chat_template);
  return {
    ...("splitter" in file.kind
      ? {
          "tokenizer.ggml.model": "gpt2",
          "tokenizer.ggml.pre": file.kind.splitter,
          "tokenizer.ggml.merges": { strings: file.merges.map((pair) => pair.join(" ")) },
        }
      : {
          "tokenizer.ggml.model": "llama",
          "tokenizer.ggml.scores": { float32s: mergeScores(texts, file.merges) },
          "tokenizer.ggml.add_space_prefix": file.kind.addsSpacePrefix,
        }),
    "tokenizer.ggml.tokens": { strings: texts },
    "tokenizer.ggml.token_type": { int32s: types },
    "tokenizer.ggml.add_bos_token": settings?.add_bos_token ?? file.startToken !== undefined,
    ...(typeof start === "number" && { "tokenizer.ggml.bos_token_id": { uint32: start } }),
    ...Object.fromEntries(ends.map((id, index) => [`tokenizer.ggml.${END_KEYS[index]}_token_id`, { uint32: id }])),
    ...(template && { "tokenizer.chat_template": template }),
  };
}

function readIfPresent<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> | undefined {
  return existsSync(path) ? readJson(path, schema, "Save the checkpoint again.") : undefined;
}

function listTokens(file: TokenizerFile, size: number, folder: string): { texts: string[]; types: number[] } {
  // Embedding tables are often padded beyond the tokenizer.
  const texts = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = texts.map(() => TOKEN_TYPES.unused);
  const place = (id: number, text: string, type: number): void => {
    if (!(id >= 0 && id < size)) {
      throw new InputError(`${folder}: token ${id} has no embedding. Call resize_token_embeddings and save again.`);
    }
    texts[id] = text;
    types[id] = type;
  };
  const hasByteTokens = "addsSpacePrefix" in file.kind;
  for (const [text, id] of file.vocabulary) {
    place(id, text, hasByteTokens && /^<0x[0-9A-F]{2}>$/.test(text) ? TOKEN_TYPES.byte : TOKEN_TYPES.normal);
  }
  for (const { id, content, special } of file.addedTokens) {
    place(id, content, special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined);
  }
  return { texts, types };
}

/** SentencePiece merges the pair whose result scores highest, so an earlier merge gives a higher score. */
function mergeScores(texts: readonly string[], merges: readonly string[][]): number[] {
  const firstRank = new Map<string, number>();
  for (let rank = merges.length - 1; rank >= 0; rank--) firstRank.set(merges[rank]!.join(""), rank);
  return texts.map((text) => -(firstRank.get(text) ?? merges.length));
}

function chatTemplate(
  folder: string,
  inSettings: z.output<typeof settingsSchema>["chat_template"],
): string | undefined {
  const ownFile = join(folder, "chat_template.jinja");
  if (existsSync(ownFile)) return readFileSync(ownFile, "utf8");
  if (Array.isArray(inSettings)) return inSettings.find(({ name }) => name === "default")?.template;
  return inSettings ?? undefined;
}
