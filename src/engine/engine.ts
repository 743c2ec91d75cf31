export const DEVICES = ["auto", "cpu", "vulkan", "cuda", "metal"] as const;
export type DeviceChoice = (typeof DEVICES)[number];

/** `direct` calls libllama and batches; `portable` uses node-llama-cpp's public API, one sequence at a time. */
export const BINDINGS = ["auto", "direct", "portable"] as const;
export type BindingChoice = (typeof BINDINGS)[number];

/** `chat` puts the instruction in a system message, `chat-user` in the user's, and `base` uses no template. */
export const PROMPT_STYLES = ["auto", "chat", "chat-user", "base"] as const;
export type PromptStyle = (typeof PROMPT_STYLES)[number];

/** What a task asks, in a form that suits both chat and base models. */
export interface Prompt {
  instruction: string;
  /** Earlier turns that show the form of a reply. */
  examples: readonly { message: string; reply: string }[];
  message: string;
  /** The line that a base model continues, such as "A:". */
  cue: string;
  /** Whether a chat model's turns start with the cue too, already written for it. */
  prefill: boolean;
}

export interface SamplerSettings {
  maxTokens: number;
  /** 0 turns it off. */
  topK: number;
  topP: number;
  /** Applied before temperature. */
  minP: number;
}

/** One reply to sample. */
export interface Draw {
  temperature: number;
  seed: number;
}

export interface Request {
  prompt: Prompt;
  draws: readonly Draw[];
}

export interface Reply {
  /** The answer, without any thinking block before it. */
  text: string;
  /** Every token, those of a thinking block too. */
  tokens: number[];
  /** Log-softmax of the raw logits for each token: no temperature, no truncation. */
  logprobs: number[];
  /** Of the raw distribution that each token was drawn from, in nats. */
  entropies: number[];
  /** A `<think>` block, and how many of the tokens it takes. One that never closes leaves no answer. */
  thinking?: { text: string; tokens: number; closed: boolean };
  stop: "end" | "newline" | "length";
  /** The token that ended the reply, if it added nothing to the text. */
  stopToken: { token: number; logprob: number } | null;
}

/** A prompt, and the words whose probabilities are wanted as the start of its reply. */
export interface OptionRequest {
  prompt: Prompt;
  options: readonly string[];
}

/** An option is looked for with and without a leading space. */
export const SPELLINGS_PER_OPTION = 2;

export interface WaveResult {
  /** By request, then by draw. */
  replies: Reply[][];
  /** Tokens that went through the model, a shared one counted once. */
  tokensEvaluated: number;
}

/** What is known of a model and the device before any weights are loaded. */
export interface ModelFacts {
  device: Exclude<DeviceChoice, "auto">;
  deviceNames: string[];
  versions: Record<string, string>;
  contextLength: number;
  /** Of keys and values, in half precision. */
  cacheBytesPerToken: number;
  promptStyle: Exclude<PromptStyle, "auto">;
  warnings: string[];
}

export interface PromptSurvey {
  /** Tokens in each prompt. */
  lengths: number[];
  /** Of all the prompts' token ids. */
  sha256: string;
  example: { text: string; tokens: number[] };
}

/** llama.cpp holds 256 sequences, of which the engine keeps two. */
export const MOST_LANES = 254;

/** How much work the engine must hold at once. */
export interface Workload {
  /** Every prompt of the run, so that a resumed run is set up like a fresh one. */
  prompts: readonly Prompt[];
  sampler: SamplerSettings;
  requestsPerWave: number;
  /** Draws, or spellings of options. */
  lanesPerRequest: number;
}

export interface LoadFacts {
  binding: Exclude<BindingChoice, "auto">;
  threads: number;
  gpuLayers: number;
  warnings: string[];
}

/** A source of replies with exact log-probabilities, for one model. */
export interface Engine {
  readonly facts: ModelFacts;
  survey(prompts: readonly Prompt[]): Promise<PromptSurvey>;
  load(workload: Workload): Promise<LoadFacts>;
  /** The result depends on this wave alone, never on the waves before it. */
  generate(wave: readonly Request[]): Promise<WaveResult>;
  /** The log-probability of each option of each request, summed over its spellings. */
  scoreOptions(wave: readonly OptionRequest[]): Promise<number[][]>;
  close(): Promise<void>;
}
