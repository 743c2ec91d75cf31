// The obvious way to run the sweep: one trial at a time, through node-llama-cpp's public API, with the prompt reused.
// It shares only its random numbers with the engine, so the tests hold the engine against it too.
import { getLlama, LlamaLogLevel } from "node-llama-cpp";
import { seededRandom } from "../../dist/stats/random.js";

export async function openPlainLoop(modelPath, { threads, maxTokens, minP }) {
  const llama = await getLlama({
    gpu: process.platform === "darwin" ? "auto" : false,
    build: "never",
    logLevel: LlamaLogLevel.error,
  });
  const model = await llama.loadModel({ modelPath, gpuLayers: 0, defaultContextSwaFullCache: true });
  const sequence = (await model.createContext({ contextSize: 512, threads })).getSequence();

  async function probabilitiesAfter(tokens) {
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const input = [
      ...tokens.slice(sequence.nextTokenIndex, -1),
      [tokens.at(-1), { generateNext: { probabilities: true } }],
    ];
    return (await sequence.controlledEvaluate(input)).at(-1).next.probabilities;
  }

  async function trial(prompt, { temperature, seed }) {
    const random = seededRandom(seed);
    const reply = { tokens: [], logprobs: [] };
    while (reply.tokens.length < maxTokens) {
      const [token, probability] = draw(
        await probabilitiesAfter([...prompt, ...reply.tokens]),
        minP,
        temperature,
        random,
      );
      if (model.isEogToken(token)) break;
      reply.tokens.push(token);
      reply.logprobs.push(Math.log(probability));
    }
    return reply;
  }

  return { trial, close: () => llama.dispose() };
}

/** `probabilities` run from the likeliest token down. */
function draw(probabilities, minP, temperature, random) {
  const kept = [];
  for (const entry of probabilities) {
    if (kept.length > 0 && entry[1] < minP * kept[0][1]) break;
    kept.push(entry);
  }
  const weights = kept.map(([, probability]) => (probability / kept[0][1]) ** (1 / temperature));
  let left = random() * weights.reduce((total, weight) => total + weight);
  return (
    kept.find((_, index) => {
      left -= weights[index];
      return left < 0;
    }) ?? kept[0]
  );
}
