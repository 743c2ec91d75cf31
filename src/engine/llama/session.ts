import { availableParallelism } from "node:os";
import { errorMessage, InputError, WorkError } from "../../base/errors.js";
import { sha256 } from "../../base/files.js";
import type {
  DeviceChoice,
  LoadFacts,
  ModelFacts,
  OptionRequest,
  Prompt,
  PromptStyle,
  PromptSurvey,
  Request,
  WaveResult,
  Workload,
} from "../engine.js";
import type { LogitSource } from "../logit-source.js";
import { scoreContinuations } from "../options.js";
import { type SweepSettings, sampleWave } from "../trie.js";
import type { LibLlama } from "./binding.js";
import { type Layout, planLayout } from "./layout.js";
import { llamaLibraryPath } from "./library-files.js";
import { PortableSource } from "./portable.js";
import { PromptFormat } from "./prompt-format.js";
import { type Runtime, startRuntime } from "./runtime.js";
import { assertSameProbe, probe } from "./self-check.js";

export interface OpenOptions {
  path: string;
  device: DeviceChoice;
  promptStyle: PromptStyle;
  /** By default, the processor's physical cores. */
  threads?: number | undefined;
}

/** Everything that touches native code, in the order it is called. It lives in a child process. */
export class Session {
  private runtime!: Runtime;
  private format!: PromptFormat;
  private path!: string;
  private threads!: number;
  private layout!: Layout;
  private settings!: SweepSettings;
  private probePrompt!: number[];
  private source!: LogitSource;
  private gpuLayers = 0;

  /** Reads the vocabulary and the template, and no weights. */
  async open({ path, device, promptStyle, threads }: OpenOptions): Promise<ModelFacts> {
    this.runtime = await startRuntime(device);
    const { llama, build, nativeErrors, ...facts } = this.runtime;
    this.path = path;
    this.threads = threads ?? Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
    const model = await llama.loadModel({ modelPath: path, vocabOnly: true, gpuLayers: 0 }).catch(async (error) => {
      throw new InputError(
        `${path}: is truncated, damaged or not a model that llama.cpp knows (${(await nativeErrors()) || errorMessage(error)}). Download or convert it again.`,
      );
    });
    this.format = new PromptFormat(model, path, promptStyle);
    const contextLength = model.fileInsights.trainContextSize ?? Number.POSITIVE_INFINITY;
    const { block_count: layers = 0, embedding_length: width = 0, attention } = model.fileInfo.architectureMetadata;
    const heads = attention?.head_count ?? 1;
    const cacheHeads = Math.max(...[attention?.head_count_kv ?? heads].flat());
    const cacheBytesPerToken = 4 * layers * cacheHeads * (attention?.key_length ?? width / heads);
    return { ...facts, contextLength, cacheBytesPerToken, promptStyle: this.format.style };
  }

  async survey(prompts: readonly Prompt[]): Promise<PromptSurvey> {
    const tokens = prompts.map((prompt) => this.format.tokens(prompt));
    return {
      lengths: tokens.map(({ length }) => length),
      sha256: sha256(JSON.stringify(tokens)),
      example: { text: this.format.text(prompts[0]!), tokens: tokens[0]! },
    };
  }

  async loadPortable(workload: Workload): Promise<LoadFacts> {
    const prompts = workload.prompts.map((prompt) => this.format.tokens(prompt));
    this.layout = planLayout(prompts, workload);
    this.probePrompt = prompts[0]!;
    this.settings = {
      ...workload.sampler,
      stopAtNewline: this.format.style === "base",
      startsThinking: /<think>\s*$/.test(this.format.text(workload.prompts[0]!)),
    };
    const { path, layout, threads } = this;
    const useGpu = this.runtime.device !== "cpu";
    const source = await PortableSource.load(this.runtime.llama, { path, layout, threads, useGpu }).catch(
      async (error) => {
        throw new WorkError(
          `${path}: could not be loaded (${(await this.runtime.nativeErrors()) || errorMessage(error)}). Check the file and the free memory.`,
        );
      },
    );
    if (useGpu && source.gpuLayers === 0) {
      throw new WorkError(`${path}: no layer fits in the ${this.runtime.device} device's memory. Pass --device cpu.`);
    }
    this.source = source;
    this.gpuLayers = source.gpuLayers;
    return { binding: "portable", threads, gpuLayers: this.gpuLayers, warnings: [] };
  }

  /** Replaces the portable way by the direct one, and checks that they agree. One model is held at a time. */
  async switchToDirect(): Promise<LoadFacts> {
    const { path, layout, threads, gpuLayers } = this;
    const llama = await this.bind();
    const { DirectSource } = await import("./direct.js");
    const expected = await probe(this.source, this.probePrompt, layout.lanes);
    await this.source.dispose();
    this.source = new DirectSource(llama, { path, layout, threads, gpuLayers });
    assertSameProbe(expected, await probe(this.source, this.probePrompt, layout.lanes));
    return { binding: "direct", threads, gpuLayers, warnings: [] };
  }

  async generate(wave: readonly Request[]): Promise<WaveResult> {
    const before = this.source.tokensEvaluated;
    const requests = wave.map(({ prompt, draws }) => ({ prompt: this.format.tokens(prompt), draws }));
    const replies = await sampleWave(this.source, requests, this.settings);
    return { replies, tokensEvaluated: this.source.tokensEvaluated - before };
  }

  async scoreOptions(wave: readonly OptionRequest[]): Promise<number[][]> {
    const requests = wave.map(({ prompt, options }) => {
      return {
        prompt: this.format.tokens(prompt),
        options: options.map((option) => this.format.spellings(prompt, option)),
      };
    });
    return scoreContinuations(this.source, requests);
  }

  /** Rewrites a GGUF with llama.cpp's own quantizer. `fileType` is a `llama_ftype`. */
  async quantize(input: string, output: string, fileType: number): Promise<void> {
    this.runtime = await startRuntime("cpu");
    const llama = await this.bind();
    if (llama.quantize(input, output, { ...llama.quantizeDefaults(), ftype: fileType }) !== 0) {
      throw new WorkError(
        `${output}: quantizing failed (${await this.runtime.nativeErrors()}). Check that the disk has room.`,
      );
    }
  }

  /** Imported late, so that the portable way works where koffi does not load. */
  private async bind(): Promise<LibLlama> {
    const { bindLibLlama } = await import("./binding.js");
    return bindLibLlama(llamaLibraryPath(this.runtime.build));
  }
}
