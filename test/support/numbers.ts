import { randomNormal } from "d3-random";
import seedrandom from "seedrandom";
import { expect } from "vitest";

export function expectWithin(actual, expected, tolerance, label = "") {
  const [values, targets] = [[actual].flat(), [expected].flat()];
  expect(values.length, label).toBe(targets.length);
  for (const [index, value] of values.entries()) {
    expect(typeof value, label).toBe("number");
    expect(Math.abs(value - targets[index]), `${label} ${value} against ${targets[index]}`).toBeLessThanOrEqual(
      tolerance,
    );
  }
}

export function seeded(seed) {
  const uniform = seedrandom(String(seed));
  return { uniform, normal: randomNormal.source(uniform)() };
}

export const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
