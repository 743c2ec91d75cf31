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
  text: string;
  tokens: number[];
  /** Log-softmax of the raw logits for each token: no temperature, no truncation. */
  logprobs: number[];
  stop: "end" | "newline" | "length";
  /** The token that ended the reply, if it added nothing to the text. */
  stopToken: { token: number; logprob: number } | null;
}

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

/** How much work the engine must hold at once. */
export interface Workload {
  /** Every prompt of the run, so that a resumed run is set up like a fresh one. */
  prompts: readonly Prompt[];
  sampler: SamplerSettings;
  requestsPerWave: number;
  drawsPerRequest: number;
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
  close(): Promise<void>;
}
