import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Results } from "../analysis/results.js";
import { freeStem, writeJson, writeWhole } from "../base/files.js";
import { cellsCsv } from "./cells-csv.js";
import { drawFigures, toPng } from "./charts/figures.js";
import { toCsv, toLatex, toMarkdown } from "./export-tables.js";
import { mainTables } from "./main-tables.js";
import { renderPage } from "./page/page.js";
import { PROTOCOL_TABLE_FILE, protocolSections } from "./protocols/sections.js";

const SPEC_ENDING = ".vl.json";

/** Writes results.json, cells.csv, tables/, figures/ and report.html into a folder, and returns the report's path. */
export async function writeReport(results: Results, folder: string): Promise<string> {
  writeJson(join(folder, "results.json"), results);
  writeWhole(join(folder, "cells.csv"), cellsCsv(results));
  writeTables(results, join(folder, "tables"));
  const figures = await drawFigures(results);
  removeFigures(join(folder, "figures"));
  for (const { stem, spec, svg } of figures) {
    const path = join(folder, "figures", stem);
    writeJson(path + SPEC_ENDING, spec);
    writeWhole(`${path}.svg`, svg);
    writeWhole(`${path}.png`, toPng(svg));
  }
  const report = join(folder, "report.html");
  writeWhole(report, renderPage(results, figures));
  return report;
}

function writeTables(results: Results, folder: string): void {
  const earlier = existsSync(folder) ? readdirSync(folder).filter((file) => PROTOCOL_TABLE_FILE.test(file)) : [];
  for (const file of earlier) rmSync(join(folder, file), { force: true });
  const named = Object.entries(mainTables(results));
  for (const { stem, tables } of protocolSections(results)) {
    for (const { name, table } of tables)
      named.push([
        freeStem(
          [stem, name],
          named.map(([taken]) => taken),
        ),
        table,
      ]);
  }
  for (const [name, { columns, rows }] of named) {
    const table = results.simulated
      ? { columns: [...columns, "trials"], rows: rows.map((row) => [...row, "simulated"]) }
      : { columns, rows };
    for (const [ending, format] of Object.entries({ csv: toCsv, md: toMarkdown, tex: toLatex })) {
      const path = join(folder, `${name}.${ending}`);
      if (rows.length > 0) writeWhole(path, format(table));
      else rmSync(path, { force: true });
    }
  }
}

/** An earlier analysis' figures would pass for this one's. Only those named in our way go. */
function removeFigures(folder: string): void {
  const specs = existsSync(folder)
    ? readdirSync(folder).filter((file) => /--.+--/.test(file) && file.endsWith(SPEC_ENDING))
    : [];
  for (const spec of specs) {
    for (const ending of [".svg", ".png", SPEC_ENDING])
      rmSync(join(folder, spec.replace(SPEC_ENDING, ending)), { force: true });
  }
}
