import { formatCount, formatNumber, scopeLabel, sourceLines } from "../../analysis/labels.js";
import type { Results, SeriesSummary } from "../../analysis/results.js";
import { shortened } from "../../base/plain-text.js";
import { tabulate } from "../tables.js";
import { type Content, folded, html, list, section, table } from "./html.js";

export function provenanceSection({ sources, series, notes }: Results): Content {
  const scope = (each: SeriesSummary): string => scopeLabel({ ...each, by: {} });
  const replies = tabulate(series, [
    ["data set", scope],
    ["model", ({ model }) => model],
    ["trials", ({ trials }) => formatCount(trials)],
    ["scorer", ({ scorer }) => scorer ?? ""],
    [
      "probability outside the options",
      ({ outsideOptions }) => (outsideOptions === undefined ? "" : `${formatNumber(100 * outsideOptions, 1)}%`),
    ],
    [
      "replies of note",
      (each) =>
        Object.entries(each.replies ?? {})
          .map(([kind, count]) => `${formatCount(count)} ${kind}`)
          .join("; "),
    ],
  ]);
  const errors = tabulate(
    series.flatMap((each) => (each.examples ?? []).map((example) => ({ ...example, each }))),
    [
      ["data set", ({ each }) => scope(each)],
      ["model", ({ each }) => each.model],
      ["question", ({ question }) => shortened(question, 300)],
      ["its answer", ({ answer }) => shortened(answer, 300)],
      ["expected", ({ expected }) => shortened(expected, 300)],
      ["confidence", ({ confidence }) => formatNumber(confidence)],
    ],
  );
  return section("The trials", [
    list([...sources.flatMap(sourceLines), ...notes]),
    table(replies),
    folded("The surest errors", table(errors)),
  ]);
}

export function methodSection({ settings, cells, flagReasons, metacog }: Results): Content {
  const { ratings, pad, resamples, seed, minTrials, minDPrime } = settings;
  const has = (design: string): boolean => cells.some((cell) => cell.design === design);
  const sentences = [
    has("open") &&
      `Where there is only right and wrong, confidence is cut into ${2 * ratings} quantile bins per model and data set at the reference temperature, with wrong answers as S1 and right ones as S2.`,
    has("choice") &&
      `In a choice between two alternatives, ratings are used as given where they are few, and otherwise cut into ${ratings} quantile bins.`,
    `d′ and meta-d′ are taken after adding ${pad} to every count, meta-d′ by maximum likelihood (Maniscalco & Lau, 2012).`,
    resamples > 0
      ? `Intervals are 95% percentile intervals from ${formatCount(resamples)} resamples of questions, with seed ${seed}.`
      : "No resamples were drawn, so there are no intervals.",
    `A cell is flagged below ${minTrials} trials in a row of its table, or below d′ = ${minDPrime}. A dash is a value that cannot be estimated. Made by metacog ${metacog}.`,
  ];
  const flags = tabulate(Object.entries(flagReasons), [
    ["flag", ([flag]) => flag],
    ["meaning", ([, reason]) => reason],
  ]);
  return section("Method", [html`<p>${sentences.filter(Boolean).join(" ")}</p>`, table(flags)]);
}
