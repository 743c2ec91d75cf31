import { sum } from "../../base/collections.js";
import type { OptionScores } from "../engine.js";
import type { ServedToken } from "./completion.js";

/**
 * The options' probabilities, from the alternatives that a server lists along its likeliest reply. A token that only
 * begins an option is followed if the reply took it. What else could belong to an option is counted as unseen: other
 * such beginnings, and for each spelling that is not listed, as much as the last token that is.
 */
export function servedOptions(tokens: readonly ServedToken[], options: readonly string[]): OptionScores {
  const spellings = options.flatMap((option, index) => [option, ` ${option}`].map((text) => ({ text, index })));
  const seen = options.map(() => 0);
  let [said, reach, unseen] = ["", 1, 0];
  for (const token of tokens) {
    const open = spellings.filter(({ text }) => text.startsWith(said) && text !== said);
    const listed = token.alternatives
      .filter(({ bytes }) => bytes.length > 0)
      .map(({ bytes, logprob }) => ({ text: said + bytes.toString(), share: Math.exp(logprob) }));
    const begins = (start: string): boolean => open.some(({ text }) => text.startsWith(start) && text !== start);
    const taken = said + token.bytes.toString();
    for (const { text, share } of listed) {
      const whole = open.find((spelling) => spelling.text === text);
      if (whole) seen[whole.index]! += reach * share;
      else if (begins(text) && text !== taken) unseen += reach * share;
    }
    const absent = open.filter((spelling) => !listed.some(({ text }) => text === spelling.text));
    const shares = token.alternatives.map(({ logprob }) => Math.exp(logprob));
    unseen += reach * Math.min(absent.length * (shares.at(-1) ?? 1), Math.max(0, 1 - sum(shares)));
    if (taken === said || !begins(taken)) return { logprobs: seen.map(Math.log), unseen };
    [said, reach] = [taken, reach * Math.exp(token.logprob)];
  }
  return { logprobs: seen.map(Math.log), unseen: unseen + reach };
}
