import { join } from "node:path";
import { z } from "zod";
import { readJson } from "../../base/validation.js";
import type { GgufValue, Tensor } from "../gguf-writer.js";

const size = z.int().positive();
const rope = z.preprocess(
  // Older checkpoints say "type".
  (value) => (value && typeof value === "object" && "type" in value ? { rope_type: value.type, ...value } : value),
  z.discriminatedUnion("rope_type", [
    z.object({ rope_type: z.literal("default"), rope_theta: z.number().optional() }),
    z.object({ rope_type: z.literal("linear"), rope_theta: z.number().optional(), factor: z.number() }),
    z.object({
      rope_type: z.literal("llama3"),
      rope_theta: z.number().optional(),
      factor: z.number(),
      low_freq_factor: z.number(),
      high_freq_factor: z.number(),
      original_max_position_embeddings: size,
    }),
  ]),
);

// The defaults are those of transformers' LlamaConfig.
const configSchema = z
  .object({
    model_type: z.enum(["llama", "mistral"]),
    hidden_act: z.literal("silu").default("silu"),
    hidden_size: size,
    intermediate_size: size,
    num_hidden_layers: size,
    num_attention_heads: size,
    num_key_value_heads: size.nullish(),
    head_dim: size.nullish(),
    vocab_size: size,
    max_position_embeddings: size.default(2048),
    sliding_window: size.nullish(),
    rms_norm_eps: z.number().default(1e-6),
    rope_theta: z.number().default(10000),
    rope_scaling: rope.nullish(),
    rope_parameters: rope.nullish(),
    tie_word_embeddings: z.boolean().default(false),
    bos_token_id: z.int().nullish(),
    eos_token_id: z.union([z.int(), z.array(z.int())]).nullish(),
  })
  .transform(({ rope_scaling, rope_parameters, ...config }) => {
    const scaling = rope_parameters ?? rope_scaling;
    return {
      ...config,
      scaling,
      rope_theta: scaling?.rope_theta ?? config.rope_theta,
      num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
      head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    };
  });

export type LlamaConfig = z.output<typeof configSchema>;

export function readLlamaConfig(folder: string): LlamaConfig {
  const remedy = "Only Llama and Mistral checkpoints can be converted; for others, use llama.cpp's converter.";
  return readJson(join(folder, "config.json"), configSchema, remedy);
}

export function architectureMetadata(config: LlamaConfig): Record<string, GgufValue> {
  return {
    "general.architecture": "llama",
    // llama.cpp's llama has no sliding window, so it matches the checkpoint only within one.
    "llama.context_length": { uint32: Math.min(config.max_position_embeddings, config.sliding_window ?? Infinity) },
    "llama.embedding_length": { uint32: config.hidden_size },
    "llama.feed_forward_length": { uint32: config.intermediate_size },
    "llama.block_count": { uint32: config.num_hidden_layers },
    "llama.vocab_size": { uint32: config.vocab_size },
    "llama.attention.head_count": { uint32: config.num_attention_heads },
    "llama.attention.head_count_kv": { uint32: config.num_key_value_heads },
    "llama.attention.key_length": { uint32: config.head_dim },
    "llama.attention.value_length": { uint32: config.head_dim },
    "llama.attention.layer_norm_rms_epsilon": { float32: config.rms_norm_eps },
    "llama.rope.dimension_count": { uint32: config.head_dim },
    "llama.rope.freq_base": { float32: config.rope_theta },
    ...(config.scaling?.rope_type === "linear" && {
      "llama.rope.scaling.type": "linear",
      "llama.rope.scaling.factor": { float32: config.scaling.factor },
    }),
  };
}

/** Llama 3.1 slows its long wavelengths by `factor` and blends in between. GGUF stores one divisor per frequency. */
export function ropeDivisors({ scaling, head_dim, rope_theta }: LlamaConfig): Tensor[] {
  if (scaling?.rope_type !== "llama3") return [];
  const { factor, low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings: context } = scaling;
  const divisors = Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    const turnsInContext = context / (2 * Math.PI * rope_theta ** ((2 * pair) / head_dim));
    const unscaledShare = Math.min(1, Math.max(0, (turnsInContext - low) / (high - low)));
    return 1 / (unscaledShare + (1 - unscaledShare) / factor);
  });
  return [
    { name: "rope_freqs.weight", shape: [divisors.length], type: "F32", read: () => Buffer.from(divisors.buffer) },
  ];
}
