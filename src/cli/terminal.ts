import { SingleBar } from "cli-progress";
import { formatCount } from "../analysis/labels.js";
import type { Observer, Progress } from "../base/observer.js";
import { plainLine, shortened, unicodeEscape } from "../base/plain-text.js";
import type { TextTable } from "../report/tables.js";

/** Without a terminal, progress is a line now and then. */
const LOG_EVERY_MS = 15_000;
const BAR_LENGTH = 20;

export function printError(line: string): void {
  console.error(plainLine(line));
}

export function printLines(lines: readonly string[]): void {
  for (const line of lines) console.log(plainLine(line));
}

/** Prints the result alone as JSON, or else as lines for people. */
export function printResult(json: boolean | undefined, result: unknown, lines: () => readonly string[]): void {
  if (!json) return void printLines(lines());
  // JSON escapes the first 32 control characters, but terminals obey the next ones too.
  console.log(JSON.stringify(result, null, 2).replace(/[\x7f-\x9f]/g, unicodeEscape));
}

export function tableLines({ columns, rows }: TextTable): string[] {
  const all = [columns, ...rows].map((row) =>
    row.map((cell, column) => shortened(plainLine(cell), column < row.length - 1 ? 60 : 200)),
  );
  const widths = columns.map((_, column) => Math.max(...all.map((row) => row[column]!.length)));
  return all.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join("  ")
      .trimEnd(),
  );
}

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return "unknown";
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

function formatDuration(seconds: number): string {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 100 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

const warned = new Set<string>();

/** Tells the user of progress and warnings on standard error, which leaves standard output to the result. */
export const terminalObserver: Observer = {
  note: printError,
  warn(message) {
    if (!warned.has(message)) printError(`Warning: ${message}`);
    warned.add(message);
  },
  start(label, { total, done: doneBefore = 0, unit }): Progress {
    const started = Date.now();
    const amount = (count: number): string => (unit === "bytes" ? formatBytes(count) : formatCount(count));
    const status = (done: number): string => {
      const rate = (1000 * (done - doneBefore)) / Math.max(1, Date.now() - started);
      const speed = unit === "bytes" ? `${formatBytes(rate)}/s` : `${rate.toFixed(1)} ${unit}/s`;
      const pace = rate > 0 ? `, ${speed}${done < total ? `, ${formatDuration((total - done) / rate)} left` : ""}` : "";
      return `${amount(done)}/${amount(total)}${pace}`;
    };
    return process.stderr.isTTY ? progressBar(label, total, doneBefore, status) : progressLog(label, total, status);
  },
};

function progressBar(label: string, total: number, done: number, status: (done: number) => string): Progress {
  printError(label);
  const bar = new SingleBar({ format: "  [{bar}] {status}", barsize: BAR_LENGTH, linewrap: true });
  bar.start(total, done, { status: status(done) });
  return { update: (now) => bar.update(now, { status: status(now) }), stop: () => bar.stop() };
}

function progressLog(label: string, total: number, status: (done: number) => string): Progress {
  let last = Date.now();
  return {
    update(done) {
      if (done < total && Date.now() - last < LOG_EVERY_MS) return;
      last = Date.now();
      printError(`${label}: ${status(done)}`);
    },
    stop() {},
  };
}
