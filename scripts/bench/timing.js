export async function timed(work) {
  const started = performance.now();
  const result = await work();
  return { seconds: (performance.now() - started) / 1000, result };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export function verdict(label, value, { atLeast = -Infinity, atMost = Infinity }) {
  const target = atMost < Infinity ? `at most ${atMost}` : `at least ${atLeast}`;
  console.log(
    `  ${label}: ${Number(value.toPrecision(3))} (target ${target}: ${value >= atLeast && value <= atMost ? "met" : "MISSED"})`,
  );
}
