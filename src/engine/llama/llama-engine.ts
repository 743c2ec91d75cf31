import { errorMessage, WorkError } from "../../base/errors.js";
import type {
  BindingChoice,
  Engine,
  LoadFacts,
  ModelFacts,
  OptionRequest,
  Prompt,
  PromptSurvey,
  Request,
  WaveResult,
  Workload,
} from "../engine.js";
import { SessionProcess } from "./child.js";
import type { OpenOptions } from "./session.js";

export interface LlamaOptions extends OpenOptions {
  binding: BindingChoice;
}

/** A GGUF model, run by llama.cpp in a child process. */
export class LlamaEngine implements Engine {
  private constructor(
    readonly facts: ModelFacts,
    private session: SessionProcess,
    private readonly options: LlamaOptions,
  ) {}

  static async open(options: LlamaOptions): Promise<LlamaEngine> {
    const session = new SessionProcess();
    try {
      return new LlamaEngine(await session.call("open", options), session, options);
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  survey(prompts: readonly Prompt[]): Promise<PromptSurvey> {
    return this.session.call("survey", prompts);
  }

  async load(workload: Workload): Promise<LoadFacts> {
    const portable = await this.session.call("loadPortable", workload);
    if (this.options.binding === "portable") return portable;
    try {
      return await this.session.call("switchToDirect");
    } catch (error) {
      const problem = `The direct binding failed its start-up check: ${errorMessage(error)}.`;
      if (this.options.binding === "direct") throw new WorkError(`${problem} Pass --binding portable.`);
      // The check may have killed the process or corrupted its memory.
      await this.session.close();
      this.session = new SessionProcess();
      await this.session.call("open", this.options);
      const facts = await this.session.call("loadPortable", workload);
      return { ...facts, warnings: [`${problem} Using the portable one, which is as exact but several times slower.`] };
    }
  }

  generate(wave: readonly Request[]): Promise<WaveResult> {
    return this.session.call("generate", wave);
  }

  scoreOptions(wave: readonly OptionRequest[]): Promise<number[][]> {
    return this.session.call("scoreOptions", wave);
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
