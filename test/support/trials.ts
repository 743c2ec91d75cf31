import { simulate } from "../../src/analysis/simulation/simulate.js";
import { fixture, write } from "./files.js";

export const PAPER_HEADER = "model,dataset,temperature,question_index,domain,correct,nlp";

export const csv = (header, rows, name = "trials.csv") =>
  write(name, [header, ...rows.map((row) => row.join(","))].join("\n"));

/** Trials whose eight quantile bins give the paper's real count tables. */
export function paperTrials() {
  return csv(
    PAPER_HEADER,
    fixture("paper-tables.json").models.flatMap(({ model, wrong, right }) => {
      const verdicts = wrong.flatMap((count, bin) => [
        ...Array(count).fill("False"),
        ...Array(right[bin]).fill("True"),
      ]);
      return verdicts.map((correct, rank) => [
        model,
        "triviaqa",
        "1.0",
        (rank * (model.length * 10 + 1)) % 5000,
        "",
        correct,
        rank / 1000 - 5,
      ]);
    }),
  );
}

export function simulatedRows(changes) {
  const simulation = {
    models: [{ name: "a", accuracy: 0.5, dPrime: 1.5, mRatio: 1 }],
    datasets: [{ name: "set", domains: [["", 1000]] }],
    temperatures: [1],
    ...{ domainEffect: 0, temperatureEffect: 0, dPrimeSlope: 0, correlation: 0.5, seed: 1 },
    ...changes,
  };
  return [...simulate(simulation)].flatMap(({ truth, trials }) =>
    trials.map(({ question, correct, nlp }) => [
      truth.model,
      truth.dataset,
      truth.temperature,
      question,
      truth.domain,
      correct,
      nlp,
    ]),
  );
}

export const simulatedTrials = (changes) => csv(PAPER_HEADER, simulatedRows(changes));
