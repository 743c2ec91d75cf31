import { isHeadline } from "../../analysis/cells/slices.js";
import type { Measure, Results } from "../../analysis/results.js";
import { groupBy } from "../../base/collections.js";
import { type Figure, MOST_CHARTED } from "../charts/figures.js";
import { CELL_COLUMNS, measureColumn, primaryCells, tabulate } from "../tables.js";
import { modelsSection, signalsSection } from "./comparisons.js";
import { type Content, folded, html, list, Markup, section, table } from "./html.js";
import { hypothesesSection } from "./hypotheses.js";
import { methodSection, provenanceSection } from "./provenance.js";
import { robustnessSection } from "./robustness.js";

const STYLE = new Markup(`
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 70rem; margin: 0 auto; padding: 1rem 1.2rem 4rem; overflow-wrap: break-word }
h1 { line-height: 1.2 } h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc } h3 { margin-bottom: .3rem }
p, ul { max-width: 54rem } li { margin: .35rem 0 } code { overflow-wrap: anywhere }
.caveat { border-left: 4px solid #e69f00; background: #fff8e8; padding: .6rem .9rem }
.simulated { position: sticky; top: 0; z-index: 1; max-width: none; margin: 0; background: #8a1c00; color: #fff; padding: .4rem .9rem; font-weight: bold }
.scroll { overflow-x: auto; margin: .6rem 0 }
table { border-collapse: collapse; font-size: .85rem }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-bottom: 1px solid #e2e2e2 }
th { vertical-align: bottom; border-bottom-color: #777 }
.number { white-space: nowrap; font-variant-numeric: tabular-nums } .number small { display: block; color: #595959 }
.figures { display: flex; flex-wrap: wrap; gap: 1.2rem 1rem }
figure { margin: 0; max-width: 100% } figure svg { max-width: 100%; height: auto }
figcaption { font-size: .85rem; color: #595959; width: 0; min-width: 100% }
summary { cursor: pointer; margin: .6rem 0; color: #005a8e }
@media print { figure, tr { break-inside: avoid } .scroll { overflow: visible } table { font-size: .65rem } .simulated { position: fixed; top: auto; bottom: 0; color: #8a1c00; background: #fff } }
`);

function measuresSection(results: Results): Content {
  const headlines = primaryCells(results).filter(isHeadline);
  const { scope, dataset, by, model, temperature, domain, subject, signal, n, flags } = CELL_COLUMNS;
  const columns = (...measures: Measure[]): ReturnType<typeof measureColumn>[] =>
    measures.map((measure) => measureColumn(measure));
  const main = columns("accuracy", "dPrime", "metaDPrime", "mRatio", "auroc2", "metaI2r");
  const choices = headlines.filter(({ design }) => design === "choice");
  return section("Measures", [
    table(
      tabulate(headlines, [scope, model, temperature, n, ...main, flags]),
      "Each estimate stands over its 95% interval.",
    ),
    results.openRatioCaveat && html`<p class="caveat">${results.openRatioCaveat}</p>`,
    table(tabulate(headlines, [scope, model, signal, ...columns("auroc2Binned", "zrocSlope", "dA", "ece", "brier")])),
    table(
      tabulate(choices, [scope, model, ...columns("criterion", "metaDPrimeS1", "metaDPrimeS2", "metaI", "metaI1r")]),
      "For choices. A criterion above 0 is a bias towards S1: the first option, or False. meta-d′ (S1) rests on the S1 responses alone.",
    ),
    folded(
      `All ${results.cells.length} cells`,
      table(tabulate(results.cells, [dataset, by, model, temperature, domain, subject, signal, n, ...main, flags])),
    ),
  ]);
}

function chartsSection(figures: readonly Figure[], { profiles }: Results): Content {
  const sections = [...groupBy(figures, (figure) => figure.section)].map(([title, own]) => {
    const drawn = own.map(
      ({ svg, title: name, caption }) =>
        html`<figure><div role="img" aria-label="${name}">${new Markup(svg)}</div><figcaption>${caption}</figcaption></figure>\n`,
    );
    return section(title, html`<div class="figures">${drawn}</div>`, 3);
  });
  const limits = `Charts hold at most ${MOST_CHARTED.sections} data sets and ${MOST_CHARTED.series} models or groups in each.`;
  const mayBeCut = profiles.length > Math.min(MOST_CHARTED.sections, MOST_CHARTED.series);
  return section("Charts", [mayBeCut && html`<p>${limits}</p>`, sections]);
}

/** One file that needs no network and runs no script. */
export function renderPage(results: Results, figures: readonly Figure[]): string {
  const { title, description, simulated, findings } = results;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${simulated && "Simulated: "}${title}</title>
<style>${STYLE}</style>
</head>
<body>
${simulated && html`<p class="simulated">Simulated trials: these numbers describe no real model.</p>`}
<main>
<h1>${title}</h1>
${description && html`<p>${description}</p>`}
${section("Findings", list(findings))}
${measuresSection(results)}
${chartsSection(figures, results)}
${hypothesesSection(results)}
${modelsSection(results)}
${signalsSection(results)}
${robustnessSection(results)}
${provenanceSection(results)}
${methodSection(results)}
</main>
</body>
</html>
`.source;
}
