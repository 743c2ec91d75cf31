import { isRecord } from "../tables/records.js";
import { cellText } from "../values.js";

const QUOTED = String.raw`(?:'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")`;
const ITEM = new RegExp(String.raw`\s*(?:(${QUOTED})|(-?\d+(?:\.\d+)?)(?![\d.]))\s*,?`, "sy");
const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", b: "\b", f: "\f" }));

/** The items of a list written as JSON, Python or NumPy would print it. Null for any other text. */
export function parseListLiteral(text: string): string[] | null {
  if (!text.startsWith("[") || !text.endsWith("]")) return null;
  const items: string[] = [];
  let end = 1;
  for (ITEM.lastIndex = end; ; end = ITEM.lastIndex) {
    const [, quoted, number] = ITEM.exec(text) ?? [];
    if (quoted === undefined && number === undefined) break;
    items.push(number ?? unescapeText(quoted!.slice(1, -1)));
  }
  return text.slice(end).trim() === "]" ? items : null;
}

function unescapeText(text: string): string {
  return text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/gs, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES.get(code) ?? code),
  );
}

/** The texts in a cell that holds one, a list, a list of `{text}` records, or a list's literal. */
export function textList(cell: unknown, separator?: string): string[] {
  if (Array.isArray(cell)) {
    return cell.flat(2).map((item) => cellText(isRecord(item) ? (item.text ?? item.answer ?? item.value) : item));
  }
  const text = cellText(cell);
  const items = parseListLiteral(text) ?? (separator ? text.split(separator) : [text]);
  return text === "" ? [] : items.map(cellText);
}
