import { plainLine } from "../base/plain-text.js";
import { asText } from "./cells-csv.js";
import type { TextTable } from "./tables.js";

/** What pdfLaTeX cannot read, or would run. */
const LATEX = new Map([
  ...[..."&%$#_{}"].map((character) => [character, `\\${character}`] as const),
  ...Object.entries({
    "\\": "\\textbackslash{}",
    "~": "\\textasciitilde{}",
    "^": "\\textasciicircum{}",
    "<": "\\textless{}",
    ">": "\\textgreater{}",
    "|": "\\textbar{}",
  }),
  ...Object.entries({
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "′": "$'$",
    Δ: "$\\Delta$",
    ρ: "$\\rho$",
    "−": "$-$",
    "–": "--",
  }),
]);

export function toCsv({ columns, rows }: TextTable): string {
  const field = (text: string): string => `"${asText(text)!.replaceAll('"', '""')}"`;
  return [columns, ...rows].map((row) => `${row.map(field).join(",")}\n`).join("");
}

export function toMarkdown({ columns, rows }: TextTable): string {
  // A bracket makes a link only before a parenthesis, so intervals stay readable.
  const cell = (text: string): string => plainLine(text).replace(/[\\`*_<>|&]|(?<=\])\(/g, "\\$&");
  return [columns.map(cell), columns.map(() => "---"), ...rows.map((row) => row.map(cell))]
    .map((row) => `| ${row.join(" | ")} |\n`)
    .join("");
}

export function toLatex({ columns, rows }: TextTable): string {
  const line = (row: readonly string[]): string =>
    `${row.map((text) => [...plainLine(text)].map((character) => LATEX.get(character) ?? character).join("")).join(" & ")} \\\\\n`;
  return `\\begin{tabular}{${"l".repeat(columns.length)}}\n\\hline\n${line(columns)}\\hline\n${rows.map(line).join("")}\\hline\n\\end{tabular}\n`;
}
