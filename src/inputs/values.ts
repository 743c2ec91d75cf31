const MISSING = new Set(["", "na", "n/a", "nan", "null", "none", "nil", "#n/a", "<na>", ".", "-", "missing"]);
const TRUTH_WORDS = new Map<string, boolean>([
  ...["1", "true", "t", "yes", "y", "correct", "right", "pass", "wahr", "vrai"].map((word) => [word, true] as const),
  ...["0", "false", "f", "no", "n", "incorrect", "wrong", "fail", "falsch", "faux"].map(
    (word) => [word, false] as const,
  ),
]);
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** A cell as text. Text stays as it was written, so `007` and `NA` survive. */
export function cellText(cell: unknown): string {
  if (typeof cell === "string") return cell.trim().normalize("NFC");
  if (cell === null || cell === undefined) return "";
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? "" : cell.toISOString().replace("T00:00:00.000Z", "");
  return typeof cell === "object" ? "" : String(cell);
}

/** For comparing keywords, however they were typed. */
export function keyword(cell: unknown): string {
  return cellText(cell).normalize("NFKC").toLowerCase();
}

/** An identifier, with a spreadsheet's `12.0` as `12`. */
export function cellId(cell: unknown): string {
  return cellText(cell).replace(/^(\d+)[.,]0$/, "$1");
}

export function isMissing(cell: unknown): boolean {
  return (typeof cell !== "object" || cell === null) && MISSING.has(keyword(cell));
}

/** A finite number, with a decimal point or comma and perhaps a percent sign, which is left off. Else undefined. */
export function cellNumber(cell: unknown): number | undefined {
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : undefined;
  const text =
    typeof cell === "string" && DECIMAL.test(cell)
      ? cell
      : keyword(cell).replace("−", "-").replace(",", ".").replace(/\s?%$/, "");
  return DECIMAL.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export function cellBoolean(cell: unknown): boolean | undefined {
  return TRUTH_WORDS.get(keyword(cell)) ?? TRUTH_WORDS.get(String(cellNumber(cell)));
}

/** A cell as it is quoted in a message. */
export function quoteCell(cell: unknown): string {
  const text = typeof cell === "object" && cell !== null ? "(a list or object)" : cellText(cell);
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

/** Maps labels that differ only in letter case, width or a final period to their commonest spelling. */
export function commonSpellings(labels: Iterable<string>): Map<string, string> {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const keyOf = (label: string): string => keyword(label).replace(/\.$/, "");
  const byRarity = [...counts].sort(([a, m], [b, n]) => m - n || (a < b ? 1 : -1));
  const commonest = new Map(byRarity.map(([label]) => [keyOf(label), label]));
  return new Map(byRarity.map(([label]) => [label, commonest.get(keyOf(label))!]));
}

export function spellingNotes(spellings: ReadonlyMap<string, string>): string[] {
  return [...spellings].filter(([from, to]) => from !== to).map(([from, to]) => `"${from}" was read as "${to}".`);
}
