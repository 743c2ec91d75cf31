import { basename } from "node:path";
import { InputError } from "../../base/errors.js";
import { fileStem } from "../folder.js";
import { columnKey } from "../tables/columns.js";
import type { Row, Table } from "../tables/table.js";
import { cellBoolean, cellId, cellNumber, cellText, isMissing, keyword, quoteCell } from "../values.js";
import { TrialCollector, type TrialFile } from "./collector.js";
import { findTrialLayout, levelOf, type TrialLayout } from "./layout.js";
import type { TrialOptions } from "./options.js";
import { ScaleEvidence } from "./scale.js";
import type { Trial } from "./series.js";

export const UNNAMED_DATASET = "trials";
/** Spreadsheet errors and infinities: a value was meant, and there is none to use. */
const NO_NUMBER = /^#.*[!?]$|^[+-]?inf(inity)?$/;
/** Past this share, unknown verdicts mean a wrong column or an unknown coding, not stray rows. */
const MOST_UNKNOWN_VERDICTS = 0.2;
/** Past this share, correctness that contradicts the response means another coding, not slips. */
const MOST_CONTRADICTIONS = 0.05;

type Outcome = Pick<Trial, "correct" | "isS2">;

/** Any table with a confidence, and with correctness or a stimulus and a response. */
export function trialsFromTable(table: Table, options: TrialOptions): TrialFile {
  const layout = findTrialLayout(table, options);
  const collector = new TrialCollector(table.path, basename(table.path), [...table.notes, ...layout.notes]);
  const signal = table.columns[layout.confidence]!;
  const evidence = new ScaleEvidence(signal, table.place);
  const reader = new RowReader(table, layout);
  const [label, id] = [remembering(cellText), remembering(cellId)];
  const stem = fileStem(table.path);
  const keyColumns = [layout.model, layout.dataset, layout.temperature].filter((column) => column !== undefined);
  const blanks = new Map<number, number>();

  table.forEachRow((row, position) => {
    const outcome = reader.outcome(row, position);
    if (typeof outcome === "string") return collector.leaveOut(outcome);
    const confidence = reader.number(row, layout.confidence, position);
    if (confidence === null) return collector.leaveOut("has no confidence");
    const question = id(row[layout.id ?? -1]);
    if (layout.id !== undefined && question === "") return collector.leaveOut("has no question id");
    evidence.add(confidence, String(row[layout.confidence]).includes("%"), position);
    const temperature = reader.number(row, layout.temperature, position);
    for (const column of keyColumns) {
      if (column === layout.temperature ? temperature === null : label(row[column]) === "")
        blanks.set(column, (blanks.get(column) ?? 0) + 1);
    }
    const tokens = cellNumber(row[layout.tokens ?? -1] ?? Number.NaN);
    collector.add(label(row[layout.model ?? -1]) || stem, label(row[layout.dataset ?? -1]) || UNNAMED_DATASET, {
      question,
      temperature,
      domain: label(row[layout.domain ?? -1]) || null,
      subject: id(row[layout.subject ?? -1]) || null,
      by: reader.groups(row),
      correct: outcome.correct,
      isS2: outcome.isS2,
      confidences: [confidence],
      tokens,
    });
  });
  for (const [column, count] of blanks)
    collector.source.notes.push(`${count} trials have no "${table.columns[column]}", and form cells of their own.`);
  collector.source.notes.push(...reader.checkVerdicts(collector.source.read));

  const scale = evidence.decide(options.scale);
  collector.source.columns = { ...layout.columns, confidence: `${signal} (${scale})` };
  if (scale === "uncertainty")
    collector.source.notes.push(`"${signal}" is an uncertainty, so its scale is reversed: lower counts as surer.`);
  if (scale === "score" && !options.scale) {
    collector.source.notes.push(
      `"${signal}" is on no known scale, so there is no ECE or Brier score. --scale names one.`,
    );
  }
  const name = columnKey(signal) === "nlp" ? "nlp" : signal;
  const isPaperLayout = name === "nlp" && columnKey(layout.columns.id ?? "") === "questionindex";
  return collector.finish(
    {
      design: layout.stimuli ? "choice" : "open",
      signals: [{ name, scale, look: null }],
      scorer: null,
      isPaired: layout.id !== undefined,
    },
    options.repeats ?? (isPaperLayout ? "first" : "all"),
  );
}

/** Reads each distinct cell once, so that equal labels share one string. */
function remembering<Value>(read: (cell: unknown) => Value): (cell: unknown) => Value {
  const known = new Map<unknown, Value>();
  return (cell) => {
    if (known.has(cell)) return known.get(cell)!;
    // A copy, since a slice of the file's text would keep all of it in memory.
    return known.set(cell, structuredClone(read(cell))).get(cell)!;
  };
}

class RowReader {
  private readonly verdictOf = remembering(cellBoolean);
  private readonly groupings = new Map<string, Trial["by"]>();
  private readonly unknownVerdicts = { count: 0, example: "" };
  private readonly contradictions = { count: 0, position: 0 };

  constructor(
    private readonly table: Table,
    private readonly layout: TrialLayout,
  ) {}

  /** The row's outcome, or why it has none. */
  outcome(row: Row, position: number): Outcome | string {
    const { stimuli, stimulus = -1, response, correct } = this.layout;
    if (stimuli && isMissing(row[stimulus])) return "has no stimulus";
    const isS2 = stimuli && levelOf(row[stimulus]) === stimuli[1];
    const verdict = correct === undefined ? undefined : this.verdictOf(row[correct]);
    if (!stimuli || response === undefined)
      return verdict === undefined ? this.noVerdict(row, position) : { correct: verdict, isS2 };

    if (isMissing(row[response])) return "has no response";
    const responded = stimuli.indexOf(levelOf(row[response]));
    if (responded < 0) {
      throw this.failure(
        row,
        response,
        position,
        `is neither of the stimuli, ${stimuli.join(" and ")}. Code both alike, or blank it`,
      );
    }
    const isRight = (responded === 1) === isS2;
    if (verdict !== undefined && verdict !== isRight && this.contradictions.count++ === 0)
      this.contradictions.position = position;
    return { correct: isRight, isS2 };
  }

  number(row: Row, column: number | undefined, position: number): number | null {
    if (column === undefined) return null;
    const value = cellNumber(row[column]);
    if (value !== undefined) return value;
    if (isMissing(row[column]) || NO_NUMBER.test(keyword(row[column]))) return null;
    throw this.failure(row, column, position, "is not a number. Write it in digits, or blank it");
  }

  groups(row: Row): Trial["by"] {
    if (this.layout.by.length === 0) return null;
    const entries = this.layout.by.map((column) => [this.table.columns[column]!, cellId(row[column])] as const);
    const key = JSON.stringify(entries);
    return this.groupings.get(key) ?? this.groupings.set(key, Object.fromEntries(entries)).get(key)!;
  }

  /** Stops if doubtful verdicts are common, and gives a note if they are rare. */
  checkVerdicts(rows: number): string[] {
    const { unknownVerdicts, contradictions, table, layout } = this;
    if (unknownVerdicts.count > MOST_UNKNOWN_VERDICTS * rows) throw new InputError(unknownVerdicts.example);
    if (contradictions.count === 0) return [];
    const problem = `"${table.columns[layout.correct!]}" contradicts the stimulus and the response in ${contradictions.count} rows`;
    if (contradictions.count <= MOST_CONTRADICTIONS * rows)
      return [`${problem}. The response decides; --response-column none lets that column decide.`];
    throw new InputError(
      `${table.place(contradictions.position)}: ${problem}, first here. Pass --correct-column none or --response-column none to say which to ignore.`,
    );
  }

  private noVerdict(row: Row, position: number): string {
    const column = this.layout.correct!;
    if (isMissing(row[column])) return "has no verdict";
    const failure = (): InputError =>
      this.failure(
        row,
        column,
        position,
        "is neither right nor wrong. Write 1 or 0, or name another column with --correct-column",
      );
    // A 2 or a 0.5 shows another coding, under which the 1s and 0s may not mean what they seem to.
    if (cellNumber(row[column]) !== undefined) throw failure();
    if (this.unknownVerdicts.count++ === 0) this.unknownVerdicts.example = failure().message;
    return `has the verdict ${quoteCell(row[column])}`;
  }

  private failure(row: Row, column: number, position: number, problem: string): InputError {
    return new InputError(
      `${this.table.place(position)}: ${quoteCell(row[column])} in "${this.table.columns[column]}" ${problem}.`,
    );
  }
}
