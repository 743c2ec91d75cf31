// The starter study's sweep on its first questions: the engine against its peers, and against the limit.
import { commonPrefixLength, sum } from "../../dist/base/collections.js";
import { llamaCppPeers } from "./peers.js";
import { openPlainLoop } from "./plain-loop.js";
import { starterWork } from "./starter-work.js";
import { bestRates, timePython, timeServer } from "./sweep-peers.js";
import { median, timed, verdict } from "./timing.js";

const WAVES = 2;
/** The slowest peers take minutes a wave, and are held against the engine on the first alone. */
const SLOW = { waves: 1 };

/** A peer with several settings is judged by its fastest. */
function contenders(peers) {
  const server = (slots, ...flags) => [
    `${slots} slots ${flags.join(" ")}`,
    (work) => timeServer(peers, work, slots, flags),
  ];
  const python = (way, flashAttention) => [
    `flash attention ${flashAttention ? "on" : "off"}`,
    (work) => timePython(peers, work, way, flashAttention),
  ];
  return [
    { name: `${peers.name}, the paper's way`, target: 20, ...SLOW, settings: [python("paper", false)] },
    {
      name: "llama-server",
      target: 4,
      settings: [server(8, "--no-kv-unified"), server(8, "--kv-unified"), server(16, "--kv-unified")],
    },
    { name: `${peers.name} at its best`, target: 3, settings: [python("best", false), python("best", true)] },
    { name: "node-llama-cpp, a plain loop", target: 8, ...SLOW, settings: [["exact probabilities", timePlainLoop]] },
  ];
}

async function timePlainLoop({ model, threads, sampler, requests }) {
  const plain = await openPlainLoop(model, { threads, ...sampler });
  let tokens = 0;
  const { seconds } = await timed(async () => {
    for (const { prompt, draws } of requests)
      for (const draw of draws) tokens += (await plain.trial(prompt, draw)).tokens.length;
  });
  await plain.close();
  return { seconds, tokens };
}

/** The tokens that any exact method must evaluate for these replies, counted apart from the engine. */
function distinctTokens(requests, replies, prefixLength) {
  const [prompts, outputs] = [new Set(), new Set()];
  for (const [index, { prompt }] of requests.entries()) {
    for (let end = prefixLength + 1; end < prompt.length; end++) prompts.add(prompt.slice(0, end).join());
    for (const { tokens, stop } of replies[index]) {
      // A reply's last token is evaluated only if another is drawn after it.
      for (let end = 0; end <= tokens.length - Number(stop === "length"); end++)
        outputs.add([...prompt, ...tokens.slice(0, end)].join());
    }
  }
  return { prompt: prompts.size, output: outputs.size };
}

export async function benchSweep() {
  const peers = llamaCppPeers();
  const { engine, waves, name, ...setting } = await starterWork(WAVES);
  const rounds = [];
  for (const wave of waves) {
    const requests = [];
    for (const { prompt, draws } of wave)
      requests.push({ prompt: (await engine.survey([prompt])).example.tokens, draws });
    rounds.push({ wave, requests, seconds: [], rates: [] });
  }
  const all = rounds.flatMap(({ requests }) => requests);
  const prefixLength = Math.min(...all.map(({ prompt }) => commonPrefixLength(prompt, all[0].prompt)));
  const rivals = contenders(peers).map((rival) => ({
    waves: WAVES,
    ...rival,
    totals: rival.settings.map(() => ({ seconds: 0, tokens: 0 })),
  }));

  // In turns, since a machine's speed drifts. The engine and the limit are timed after each peer, and take their medians.
  for (const [number, round] of rounds.entries()) {
    const work = { ...setting, prefixLength, requests: round.requests };
    for (const { settings, totals } of rivals.filter((rival) => number < rival.waves)) {
      for (const [index, [, time]] of settings.entries()) {
        const { seconds, tokens } = await time(work);
        totals[index].seconds += seconds;
        totals[index].tokens += tokens;
        await engine.generate(round.wave.slice(0, 1)); // It has lain idle, where a peer has just evaluated the prefix.
        const ours = await timed(() => engine.generate(round.wave));
        round.seconds.push(ours.seconds);
        round.result = ours.result;
      }
      round.rates.push(bestRates(peers, work));
    }
  }
  await engine.close();

  const replies = rounds.flatMap(({ result }) => result.replies);
  const trials = replies.flat().length;
  const said = sum(replies.flat().map(({ tokens }) => tokens.length));
  const seconds = sum(rounds.map((round) => median(round.seconds)));
  const evaluated = sum(rounds.map(({ result }) => result.tokensEvaluated));
  const needed = distinctTokens(all, replies, prefixLength);
  const unshared = said + all.length - replies.flat().filter(({ stop }) => stop === "length").length;
  const pace = (time, tokens, count = trials) =>
    `${(count / time).toFixed(2)} trials/s, ${(tokens / time).toFixed(1)} answer tokens/s`;
  console.log(
    `  ${name}, ${setting.threads} threads, ${trials} trials, ${(said / trials).toFixed(1)} tokens an answer, a shared prefix of ${prefixLength}`,
  );
  console.log(
    `  metacog: ${pace(seconds, said)}; it evaluated ${evaluated} tokens, ${(evaluated / seconds).toFixed(0)} a second`,
  );
  console.log(
    `  the trie saved ${unshared - needed.output} of the ${unshared} tokens that need logits when each prompt is evaluated once`,
  );
  for (const { name: peer, target, settings, totals, waves: taken } of rivals) {
    const own = rounds.slice(0, taken);
    const count = own.flatMap(({ result }) => result.replies.flat()).length;
    for (const [index, total] of totals.entries())
      console.log(`  ${peer} (${settings[index][0]}), ${count} trials: ${pace(total.seconds, total.tokens, count)}`);
    verdict(
      "  times as fast",
      Math.min(...totals.map((total) => total.seconds)) / sum(own.map((round) => median(round.seconds))),
      { atLeast: target },
    );
  }
  const rate = (kind) => median(rounds.flatMap(({ rates }) => rates.map((each) => each[kind])));
  const limit = needed.prompt / rate("prompt") + needed.output / rate("output");
  console.log(
    `  the limit, by llama-batched-bench: ${needed.prompt} prompt tokens at ${rate("prompt").toFixed(0)}/s and ${needed.output} with logits at ${rate("output").toFixed(0)}/s, or ${(trials / limit).toFixed(2)} trials/s`,
  );
  verdict("  percent of it", (100 * limit) / seconds, { atLeast: 90 });
}
