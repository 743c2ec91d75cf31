import type { TopLevelSpec } from "vega-lite";
import { groupingLabel, MEASURE_LABELS } from "../../analysis/labels.js";
import type { Cell, Measure, Scope } from "../../analysis/results.js";
import { plainLine, shortened } from "../../base/plain-text.js";

export const FONT = "DejaVu Sans";
/** Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes and dashes repeat the distinction. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"];
const SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"];
const DASHES = [
  [1, 0],
  [7, 3],
  [2, 2],
  [9, 3, 2, 3],
];
/** Three such charts fit side by side. */
export const SQUARE = { width: 250, height: 250 };
export const GUIDE = { color: "#777777", strokeDash: [4, 4], strokeWidth: 1 };

/** A piece of a Vega-Lite spec. Its own types cannot follow specs that are put together from parts. */
export type Part = Record<string, unknown>;

export interface Chart {
  name: string;
  title: string;
  caption: string;
  body: Part;
}

/** Vega keeps its groups in plain objects, where a name such as `__proto__` or `constructor` would break it. */
export function chartText(text: string): string {
  const line = plainLine(text);
  return line in Object.prototype ? `${line} ` : line;
}

export function seriesLabel({ model, by }: Pick<Scope, "by"> & { model: string }): string {
  return chartText([model, groupingLabel(by)].filter(Boolean).join(", "));
}

/** The channels that tell series apart, the same in every chart. */
export function seriesChannels(labels: readonly string[]): Record<"color" | "shape" | "strokeDash", Part> {
  const channel = (range: unknown[]): Part => ({
    field: "series",
    type: "nominal",
    title: null,
    scale: { domain: labels, range },
  });
  const dashes = labels.map((_, index) => DASHES[index % DASHES.length]);
  return { color: channel(COLOURS), shape: channel(SHAPES), strokeDash: channel(dashes) };
}

export interface Point {
  series: string;
  value: number;
  low: number | null;
  high: number | null;
  isWeak: boolean;
}

/** A cell's estimate, if it has one. */
export function pointOf(cell: Cell, measure: Measure): Point[] {
  const value = cell[measure] ?? null;
  const [low = null, high = null] = cell.ci[measure] ?? [];
  const restsOnDPrime = measure === "mRatio" || measure === "metaDPrime";
  const isWeak =
    (measure !== "accuracy" && cell.flags.includes("few-trials")) ||
    (restsOnDPrime && cell.flags.includes("low-d-prime"));
  return value === null ? [] : [{ series: seriesLabel(cell), value, low, high, isWeak }];
}

/** An axis that holds every estimate and every sound interval. A flagged cell's interval may run off it. */
export function domainOf(points: readonly Point[], ...included: number[]): [number, number] {
  const ends = [
    ...included,
    ...points.flatMap(({ value, low, high, isWeak }) => (isWeak ? [value] : [value, low ?? value, high ?? value])),
  ];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const margin = Math.max(0.06 * (high - low), 0.01);
  return [low - margin, high + margin];
}

export function valueAxis(measure: Measure, domain: [number, number], field = "value"): Part {
  return {
    field,
    type: "quantitative",
    title: MEASURE_LABELS[measure],
    scale: { domain, nice: false, zero: false },
    axis: { tickCount: 5 },
  };
}

/** Filled, or hollow for a flagged cell. */
export function pointLayers(encoding: Part, size = 60): Part[] {
  return [false, true].map((isWeak) => ({
    transform: [{ filter: { field: "isWeak", equal: isWeak } }],
    mark: { type: "point", filled: !isWeak, size, opacity: 1, strokeWidth: 1.4 },
    encoding,
  }));
}

export function toSpec({ title, body }: Chart, subtitle: string): TopLevelSpec {
  const text = { labelFontSize: 11, titleFontSize: 12, titleFontWeight: "normal" };
  return {
    $schema: "https://vega.github.io/schema/vega-lite/v6.json",
    title: {
      text: title,
      subtitle: shortened(plainLine(subtitle), 70),
      anchor: "start",
      fontSize: 14,
      subtitleColor: "#555555",
      offset: 10,
    },
    background: "white",
    padding: { top: 8, bottom: 8, left: 14, right: 24 },
    ...body,
    config: {
      font: `${FONT}, Verdana, sans-serif`,
      aria: false,
      view: { stroke: "#cccccc" },
      axis: { ...text, gridColor: "#eeeeee", labelLimit: 260 },
      legend: { ...text, orient: "bottom", direction: "vertical", labelLimit: 340, symbolLimit: 40, symbolOpacity: 1 },
    },
  } as TopLevelSpec;
}
