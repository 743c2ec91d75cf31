import { compareText } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { ColumnFinder, columnKey, hasColumn, type UsualNames, usualNames } from "../tables/columns.js";
import type { HeaderTest, Table } from "../tables/table.js";
import { cellNumber, isMissing, keyword } from "../values.js";
import type { TrialOptions, TrialRole } from "./options.js";

const NAMES: Record<TrialRole, UsualNames> = {
  correct: usualNames(
    "correct iscorrect correctness > accuracy acc grade > exactmatch em isright right success verdict outcome > score",
  ),
  confidence: usualNames(
    `confidence conf confidencelevel confidencescore confidencerating nlp logprob logprobability meanlogprob avglogprob probability prob >
     statedconfidence verbalconfidence verbalizedconfidence certainty rating msp maxprob pcorrect ptrue >
     perplexity ppl entropy uncertainty maxlogit logit margin`,
  ),
  stimulus: usualNames("stimulus stimuli stim stimid"),
  response: usualNames("response responses resp > choice decision"),
  model: usualNames("model modelname modelid > llm system"),
  dataset: usualNames("dataset datasetname > benchmark"),
  temperature: usualNames("temperature > temp"),
  id: usualNames("questionindex questionid qid itemid docid > item > id > question"),
  domain: usualNames("domain > category topic"),
  subject: usualNames("subjidx subjectid subjid participant participantid observer > subject subj"),
};
const TOKENS = ["tokens", "ntokens", "numtokens", "answertokens", "answerlength"];
const GROUPINGS = ["condition", "task", "difficulty", "group", "session"];

export interface TrialLayout extends Partial<Record<TrialRole | "tokens", number | undefined>> {
  confidence: number;
  by: number[];
  /** The codes of S1 and S2, in a two-alternative design. */
  stimuli: [string, string] | null;
  /** Role to column name. */
  columns: Record<string, string>;
  notes: string[];
}

export function trialHeaderTest(options: TrialOptions): HeaderTest {
  const has = (cells: readonly string[], role: TrialRole): boolean => {
    const given = options[`${role}Column`];
    return (
      hasColumn(cells, NAMES[role]) || (given !== undefined && !/^\d+$/.test(given) && hasColumn(cells, [], given))
    );
  };
  // "Correct" is also a verdict, but a row of trials holds a number beside it.
  return (cells) =>
    cells.length > 1 &&
    (has(cells, "confidence") || has(cells, "correct") || has(cells, "stimulus")) &&
    (cells.every((cell) => cellNumber(cell) === undefined) || (has(cells, "confidence") && has(cells, "correct"))) &&
    cells.filter((cell) => cell !== "").length > 1 &&
    !cells.some((cell) => cell.endsWith(":"));
}

/** A stimulus or response, however its number or word is spelt. */
export function levelOf(cell: unknown): string {
  return String(cellNumber(cell) ?? keyword(cell));
}

export function findTrialLayout(table: Table, options: TrialOptions): TrialLayout {
  const finder = new ColumnFinder(table);
  const find = (role: TrialRole): number | undefined => finder.find(role, NAMES[role], options[`${role}Column`]);
  const notes: string[] = [];
  const confidence = finder.require("confidence", NAMES.confidence, options.confidenceColumn);
  const stimulus = find("stimulus");
  const levels = stimulus === undefined ? [] : distinctLevels(table, stimulus);
  const isChoice = levels.length === 2;
  if (stimulus !== undefined && !isChoice) {
    delete finder.taken.stimulus;
    notes.push(
      `"${table.columns[stimulus]}" does not have exactly two values, so only correctness and confidence are used.`,
    );
  }
  const response = isChoice ? find("response") : undefined;
  const correct =
    response === undefined ? finder.require("correct", NAMES.correct, options.correctColumn) : find("correct");
  const by = (options.by ?? []).map((name) => {
    const [column] = finder.named(name);
    if (column === undefined)
      throw new InputError(
        `${table.path}: has no column "${name}" for --by. Its columns: ${table.columns.join(", ")}.`,
      );
    return column;
  });

  const [model, dataset, temperature, id] = (["model", "dataset", "temperature", "id"] as const).map(find);
  let [domain, subject] = [find("domain"), find("subject")];
  if (subject !== undefined && !isChoice && options.subjectColumn === undefined && isSchoolSubject(table, subject)) {
    notes.push(
      `"${table.columns[subject]}" is taken as a field of knowledge. If it names people, pass --subject-column.`,
    );
    delete finder.taken.subject;
    if (domain === undefined && options.domainColumn === undefined) {
      domain = subject;
      finder.take("domain", [domain]);
    }
    subject = undefined;
  }
  const [tokens] = finder.all(TOKENS);
  finder.take("tokens", tokens === undefined ? [] : [tokens]);
  const pooled = finder.all(GROUPINGS).filter((column) => !by.includes(column));
  if (pooled.length > 0)
    notes.push(
      `Trials are pooled over ${pooled.map((at) => `"${table.columns[at]}"`).join(" and ")}; --by splits them.`,
    );
  finder.take("by", by);
  const stimuli = isChoice ? (levels as [string, string]) : null;
  const roles = { correct, stimulus, response, model, dataset, temperature, id, domain, subject, tokens };
  return { ...roles, confidence, by, stimuli, columns: finder.taken, notes };
}

/** Up to three of a column's values, in rising order. */
function distinctLevels(table: Table, column: number): string[] {
  const levels = new Set<string>();
  table.forEachRow((row) => {
    if (levels.size < 3 && !isMissing(row[column])) levels.add(levelOf(row[column]));
  });
  return [...levels].sort((a, b) => Number(a) - Number(b) || compareText(a, b));
}

/** People are numbered, as in 7 or P07; school subjects are not. */
function isSchoolSubject(table: Table, column: number): boolean {
  if (columnKey(table.columns[column]!) !== "subject") return false;
  let isNumbered = true;
  table.forEachRow((row) => {
    isNumbered &&= isMissing(row[column]) || /\d/.test(keyword(row[column]));
  });
  return !isNumbered;
}
