import { groupBy } from "../base/collections.js";
import { type Random, seededRandom } from "../stats/random.js";
import type { Draw, Reply, SamplerSettings } from "./engine.js";
import { CacheFullError, type LogitSource, type Path } from "./logit-source.js";
import { type Candidate, drawCandidate, survivors } from "./sampler.js";

export interface TokenRequest {
  prompt: readonly number[];
  draws: readonly Draw[];
}

export interface SweepSettings extends SamplerSettings {
  stopAtNewline: boolean;
}

/** One trial on its way down the trie. */
interface Walker {
  lane: number;
  temperature: number;
  random: Random;
  reply?: Reply;
}

/** The trials that have said the same thing so far. It lives on the lane of the first of them. */
interface Node extends Path {
  prompt: readonly number[];
  logprobs: number[];
  walkers: Walker[];
}

/**
 * Samples every draw of every request, evaluating each distinct answer prefix once.
 * A draw uses only its own generator, so sharing changes nothing that it says.
 * It needs one lane per draw. A wave that overflows the cache is run as two halves.
 */
export async function sampleWave(
  source: LogitSource,
  requests: readonly TokenRequest[],
  settings: SweepSettings,
): Promise<Reply[][]> {
  try {
    return await walkTrie(source, requests, settings);
  } catch (error) {
    if (!(error instanceof CacheFullError) || requests.length < 2) throw error;
    const half = Math.ceil(requests.length / 2);
    const first = await sampleWave(source, requests.slice(0, half), settings);
    return [...first, ...(await sampleWave(source, requests.slice(half), settings))];
  }
}

async function walkTrie(
  source: LogitSource,
  requests: readonly TokenRequest[],
  settings: SweepSettings,
): Promise<Reply[][]> {
  source.startWave();
  let lanes = 0;
  const roots = requests.map(({ prompt, draws }): Node => {
    const lane = lanes;
    const walkers = draws.map(({ temperature, seed }) => ({ lane: lanes++, temperature, random: seededRandom(seed) }));
    return { lane, tokens: prompt, prompt, logprobs: [], walkers };
  });

  // A wide source takes the whole frontier; a source of width 1 goes depth first, and so rewinds little.
  let frontier = [...roots];
  while (frontier.length > 0) {
    const nodes = frontier.slice(0, source.width);
    const candidates: Candidate[][] = [];
    await source.evaluate(nodes, (index, logits) => {
      candidates[index] = survivors(logits, settings);
    });
    const children = nodes.flatMap((node, index) => branch(source, node, candidates[index]!, settings));
    frontier = [...children, ...frontier.slice(nodes.length)];
  }
  return roots.map(({ walkers }) => walkers.map(({ reply }) => reply!));
}

function branch(source: LogitSource, node: Node, candidates: readonly Candidate[], settings: SweepSettings): Node[] {
  const children: Node[] = [];
  const choices = groupBy(node.walkers, ({ temperature, random }) => drawCandidate(candidates, temperature, random));
  for (const [choice, walkers] of choices) {
    const reply = finishedReply(source, node, choice, settings);
    if (reply) {
      for (const walker of walkers) walker.reply = reply;
      continue;
    }
    const lane = walkers[0]!.lane;
    if (lane !== node.lane) source.fork(node.lane, lane);
    const tokens = [...node.tokens, choice.token];
    children.push({ lane, tokens, prompt: node.prompt, logprobs: [...node.logprobs, choice.logprob], walkers });
  }
  return children;
}

/** The reply, if `choice` ends it. */
function finishedReply(source: LogitSource, node: Node, choice: Candidate, settings: SweepSettings): Reply | null {
  const { prompt, logprobs } = node;
  const said = node.tokens.slice(prompt.length);
  const endedBefore = (stop: Reply["stop"]): Reply => {
    return { text: source.decode(said, prompt), tokens: said, logprobs, stop, stopToken: choice };
  };
  const endedWith = (stop: Reply["stop"]): Reply => {
    const tokens = [...said, choice.token];
    const text = source.decode(tokens, prompt);
    const answer = stop === "newline" ? text.slice(0, text.indexOf("\n")) : text;
    return { text: answer, tokens, logprobs: [...logprobs, choice.logprob], stop, stopToken: null };
  };

  if (source.isEndOfTurn(choice.token)) return endedBefore("end");
  if (settings.stopAtNewline) {
    const piece = source.decode([choice.token], node.tokens);
    // A token such as ".\n" holds part of the answer, so it counts as one of the answer's tokens.
    if (piece.includes("\n")) return /^\s*\n/.test(piece) ? endedBefore("newline") : endedWith("newline");
  }
  return said.length + 1 >= settings.maxTokens ? endedWith("length") : null;
}
