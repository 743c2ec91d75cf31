import { join } from "node:path";
import { writeGguf } from "../../src/models/gguf-writer.js";
import { scratch } from "./files.js";
import { bytesOf, CONFIG, SPECIAL, shapeOf, TEMPLATE, TOKEN_TEXTS, tinyWeights } from "./tiny-model.js";

const LAYER_TENSORS = {
  attn_norm: "input_layernorm",
  post_attention_norm: "input_layernorm",
  ffn_norm: "post_attention_layernorm",
  post_ffw_norm: "post_attention_layernorm",
  attn_q: "self_attn.q_proj",
  attn_k: "self_attn.k_proj",
  attn_v: "self_attn.v_proj",
  attn_output: "self_attn.o_proj",
  ffn_gate: "mlp.gate_proj",
  ffn_up: "mlp.up_proj",
  ffn_down: "mlp.down_proj",
};

/** A Gemma 2 whose sliding window is far shorter than its prompts, so that a wrong copy of the cache shows. */
export function tinyGemma() {
  const weights = tinyWeights();
  const tensor = (name, values) => ({
    name: `${name}.weight`,
    shape: shapeOf(values),
    type: "F32",
    read: () => bytesOf(values),
  });
  const layers = [0, 1].flatMap((layer) =>
    Object.entries(LAYER_TENSORS).map(([name, source]) =>
      tensor(`blk.${layer}.${name}`, weights[`model.layers.${layer}.${source}.weight`]),
    ),
  );
  const sizes = {
    context_length: 512,
    embedding_length: CONFIG.hidden_size,
    feed_forward_length: CONFIG.intermediate_size,
    block_count: 2,
    "attention.head_count": 4,
    "attention.head_count_kv": 2,
    "attention.key_length": 16,
    "attention.value_length": 16,
    "attention.sliding_window": 8,
  };
  const metadata = {
    "general.architecture": "gemma2",
    ...Object.fromEntries(Object.entries(sizes).map(([key, uint32]) => [`gemma2.${key}`, { uint32 }])),
    "gemma2.attention.layer_norm_rms_epsilon": { float32: 1e-6 },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "gpt-2",
    "tokenizer.ggml.tokens": { strings: TOKEN_TEXTS },
    "tokenizer.ggml.token_type": { int32s: TOKEN_TEXTS.map((_, id) => (id < SPECIAL.start ? 1 : 3)) },
    "tokenizer.ggml.merges": { strings: ["Ġ A", "Ġ B"] },
    "tokenizer.ggml.bos_token_id": { uint32: SPECIAL.start },
    "tokenizer.ggml.eos_token_id": { uint32: SPECIAL.end },
    "tokenizer.chat_template": TEMPLATE,
  };
  const embeddings = weights["lm_head.weight"].map((row) => row.with(0, 0).map((value) => value / 8));
  const path = join(scratch(), "gemma.gguf");
  writeGguf(path, metadata, [
    tensor("token_embd", embeddings),
    tensor(
      "output_norm",
      weights["model.norm.weight"].map((gain) => 40 * gain),
    ),
    ...layers,
  ]);
  return path;
}
