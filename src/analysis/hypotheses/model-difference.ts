import { pairs } from "../../base/collections.js";
import type { Estimate } from "../cells/estimator.js";
import { compare } from "../comparisons.js";
import { MEASURE_LABELS } from "../labels.js";
import type { Test } from "../results.js";
import { obstacle, type Rule, untestable } from "./rule.js";

/** Two models differ in a measure: the paper's H4. */
export const modelDifferenceRule: Rule<"model-difference"> = ({ measure, temperature }, candidates) => {
  const planned = pairs(candidates).map((pair) => {
    const models = pair.map(({ name }) => name);
    return { label: models.join(" against "), models, sides: pair.map((candidate) => candidate.estimate(temperature)) };
  });
  return () => {
    const tests = planned.map(({ sides, ...about }): [Test, Test] => {
      const reason = obstacle(sides, measure);
      if (reason) return [untestable(about, reason), untestable(about, reason)];
      const [first, second] = sides as [Estimate, Estimate];
      const [a, b] = [first.cell.ci[measure]!, second.cell.ci[measure]!];
      const { difference: estimate, interval, p } = compare(first, second, measure);
      return [
        {
          ...about,
          holds: a[1] < b[0] || b[1] < a[0],
          estimate,
          interval: null,
          details: { firstInterval: a, secondInterval: b },
        },
        p === null
          ? untestable(about, "too few resamples gave both estimates")
          : { ...about, holds: true, estimate, interval, p },
      ];
    });
    const label = MEASURE_LABELS[measure];
    return {
      registered: {
        rule: `Two models have 95% intervals for ${label} that do not overlap.`,
        tests: tests.map(([test]) => test),
      },
      sound: {
        rule: `Two models differ in ${label} when paired by question, after Holm's correction over the pairs.`,
        tests: tests.map(([, test]) => test),
      },
    };
  };
};
