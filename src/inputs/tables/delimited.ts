import Papa from "papaparse";
import { InputError } from "../../base/errors.js";
import { countLineBreaks, type DecodedText } from "../text.js";
import { firstRows, type Grid, gridTable } from "./grid.js";
import type { HeaderTest, Table } from "./table.js";

const DELIMITERS = ["\t", ";", ",", "|", " "];
const UNIT_SEPARATOR = "\x1f";
const SAMPLE_LENGTH = 1_000_000;
const CHUNK_LENGTH = 4_000_000;

/** CSV and its kin. The separator is the one that gives a header, or else the one that gives even rows. */
export function delimitedTable(path: string, { text, notes }: DecodedText, isHeader: HeaderTest): Table {
  const declared = /^"?sep=(.)"?[,;\t]*(?=\n)/i.exec(text);
  const body = declared ? text.slice(declared[0].length) : text;
  const delimiter = declared?.[1] ?? guessDelimiter(body.slice(0, SAMPLE_LENGTH), isHeader);
  const place = (line: number): string => `${path}:${line}`;
  const grid = delimitedGrid(withoutPadding(body, delimiter), delimiter, (line) => {
    throw new InputError(
      `${place(line)}: a quoted value is not closed properly. Put quotes around the whole value, and double those inside it.`,
    );
  });
  return gridTable(grid, isHeader, { path, place, notes });
}

function guessDelimiter(sample: string, isHeader: HeaderTest): string {
  const merit = (delimiter: string): number => {
    const rows = firstRows(delimitedGrid(withoutPadding(sample, delimiter), delimiter, () => {}));
    const header = rows.findIndex(({ cells }) => isHeader(cells));
    const widths = rows.slice(Math.max(0, header)).map(({ cells }) => cells.length);
    const evenness = widths.filter((width) => width === widths[0]).length / widths.length;
    // Any sentence splits at spaces, and may hold words that look like a header.
    if (!(widths[0]! > 1) || (delimiter === " " && (header < 0 || evenness < 0.9))) return 0;
    return (header >= 0 ? 1 : 0) + evenness;
  };
  const merits = DELIMITERS.map(merit);
  if (Math.max(...merits) > 0) return DELIMITERS[merits.indexOf(Math.max(...merits))]!;
  // Under a header of one word, each line is one value, whatever commas it holds.
  return isHeader([/^.*\S.*$/m.exec(sample)?.[0] ?? ""]) ? UNIT_SEPARATOR : ",";
}

/** Aligned columns, or a space between a separator and an opening quote, would be read as part of a value. */
function withoutPadding(text: string, delimiter: string): string {
  if (delimiter === " ")
    return text.replace(/"[^"]*"|[ \t]+/g, (run) => (run[0] === '"' ? run : " ")).replace(/^ | $/gm, "");
  const [, ...fields] = (/^.+$/m.exec(text)?.[0] ?? "").split(delimiter);
  const isPadded = fields.length > 0 && fields.every((field) => field.startsWith(" "));
  return isPadded ? text.replace(/"[^"]*"|[,;|\t] +(?=")/g, (run) => (run[0] === '"' ? run : run[0]!)) : text;
}

function delimitedGrid(text: string, delimiter: string, onBadQuote: (line: number) => void): Grid {
  return (visit) => {
    let [line, cursor] = [1, 0];
    const step = ({ data, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void => {
      if (errors.length > 0) onBadQuote(line);
      if (visit(data, line) === false) parser.abort();
      line += countLineBreaks(text, cursor, meta.cursor);
      cursor = meta.cursor;
    };
    // In chunks, since Papa Parse splits all that it is given into lines at once.
    const config = { delimiter, newline: "\n", step, chunkSize: CHUNK_LENGTH } as const;
    Papa.parse<string[]>(text, config);
  };
}
