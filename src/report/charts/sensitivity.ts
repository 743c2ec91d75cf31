import type { Cell } from "../../analysis/results.js";
import { type Chart, domainOf, GUIDE, pointLayers, pointOf, SQUARE, seriesChannels, valueAxis } from "./parts.js";

/** meta-d′ against d′, for pooled cells and for subjects. */
export function sensitivityChart(cells: readonly Cell[], labels: readonly string[]): Chart | null {
  const pairs = cells.flatMap((cell) =>
    pointOf(cell, "metaDPrime").map((y) => ({ x: pointOf(cell, "dPrime")[0]!, y, isSubject: cell.subject !== null })),
  );
  if (pairs.length === 0) return null;
  const rows = (isSubject: boolean): object[] =>
    pairs
      .filter((pair) => pair.isSubject === isSubject)
      .map(({ x, y }) => ({ ...y, x: x.value, xLow: x.low, xHigh: x.high }));
  const shown = pairs.flatMap(({ x, y, isSubject }) =>
    [x, y].map((point) => ({ ...point, isWeak: point.isWeak || isSubject })),
  );
  const domain = domainOf(shown, 0);
  const { color, shape } = seriesChannels(labels);
  const [x, y] = [valueAxis("dPrime", domain, "x"), valueAxis("metaDPrime", domain)];
  const bar = { type: "rule", clip: true };
  const subjects = rows(true);
  return {
    name: "meta-d-against-d",
    title: "meta-d′ against d′",
    caption: `On the dashed line, M-ratio is 1. Bars are 95% intervals; a hollow mark is a flagged cell.${subjects.length > 0 ? " Small marks are subjects." : ""}`,
    body: {
      ...SQUARE,
      data: { values: rows(false) },
      layer: [
        {
          data: { values: domain.map((end) => ({ x: end, value: end })) },
          mark: { type: "line", ...GUIDE },
          encoding: { x, y },
        },
        {
          data: { values: subjects },
          mark: { type: "point", filled: true, size: 22, opacity: 0.45 },
          encoding: { x, y, color, shape },
        },
        { mark: bar, encoding: { x, y: { ...y, field: "low" }, y2: { field: "high" }, color } },
        { mark: bar, encoding: { x: { ...x, field: "xLow" }, x2: { field: "xHigh" }, y, color } },
        ...pointLayers({ x, y, color, shape }),
      ],
    },
  };
}
