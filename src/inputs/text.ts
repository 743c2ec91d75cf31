import { isUtf8 } from "node:buffer";
import { InputError } from "../base/errors.js";
import { LIMITS } from "./limits.js";

/** Bytes 0x80 to 0x9F. Some Node versions decode "windows-1252" as Latin-1, which lacks them. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
const UTF8_SEQUENCE_OR_STRAY_BYTE =
  /([\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3})|[\x80-\xFF]/g;

export interface DecodedText {
  /** With \n line ends and no byte-order mark. */
  text: string;
  notes: string[];
}

/** Decodes UTF-8, UTF-16 or Windows-1252, or UTF-8 with stray Windows-1252 bytes. */
export function decodeText(bytes: Buffer, path: string): DecodedText {
  const notes: string[] = [];
  const decoded = decodeUtf16(bytes, path) ?? (isUtf8(bytes) ? bytes.toString("utf8") : decodeMixed(bytes, notes));
  const start = decoded.slice(0, 2000);
  if (start.split("\0").length > Math.max(3, start.length / 20)) {
    throw new InputError(`${path}: is not a text file. Save it as CSV, JSON Lines, xlsx or Parquet.`);
  }
  const text = withoutCodeFence(decoded.replace(/^\uFEFF+/, "").replace(/\r\r?\n|\r/g, "\n"));
  checkLineLengths(text, path);
  return { text, notes };
}

export function lineAt(text: string, offset: number): number {
  return 1 + countLineBreaks(text, 0, offset);
}

export function countLineBreaks(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function decodeUtf16(bytes: Buffer, path: string): string | null {
  const start = bytes.subarray(0, 400);
  const isMostlyZero = (parity: number): boolean =>
    start.filter((byte, index) => index % 2 === parity && byte === 0).length > start.length / 5;
  const isLittle = (bytes[0] === 0xff && bytes[1] === 0xfe) || (isMostlyZero(1) && !isMostlyZero(0));
  const isBig = (bytes[0] === 0xfe && bytes[1] === 0xff) || (isMostlyZero(0) && !isMostlyZero(1));
  if (!isLittle && !isBig) return null;
  if (bytes.length % 2 === 1) throw new InputError(`${path}: is UTF-16 text cut off in mid-character. Save it again.`);
  return (isLittle ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
}

function decodeMixed(bytes: Buffer, notes: string[]): string {
  const raw = bytes.toString("latin1");
  let firstStray = -1;
  const text = raw.replace(UTF8_SEQUENCE_OR_STRAY_BYTE, (match: string, sequence: string | undefined, at: number) => {
    if (sequence) return Buffer.from(sequence, "latin1").toString("utf8");
    if (firstStray < 0) firstStray = at;
    return WINDOWS_1252[match.charCodeAt(0) - 0x80] ?? match;
  });
  if (firstStray >= 0) {
    notes.push(`Bytes that are not UTF-8, first on line ${lineAt(raw, firstStray)}, were read as Windows-1252.`);
  }
  return text;
}

/** Text copied from a chat or a README. The first line stays, empty, so that line numbers hold. */
function withoutCodeFence(text: string): string {
  const trimmed = /^```\w*\n/.test(text) ? text.trimEnd() : "";
  return trimmed.endsWith("\n```") ? trimmed.slice(trimmed.indexOf("\n"), -3) : text;
}

function checkLineLengths(text: string, path: string): void {
  // One JSON document often sits on a single line, and is bounded by the file's size.
  if (/^\s*[[{]/.test(text.slice(0, 100))) return;
  for (let start = 0; text.length - start > LIMITS.lineLength; ) {
    const lastBreak = text.lastIndexOf("\n", start + LIMITS.lineLength);
    if (lastBreak < start) {
      throw new InputError(
        `${path}:${lineAt(text, start)}: this line has over ${LIMITS.lineLength} characters, the limit. Check that the file is a table.`,
      );
    }
    start = lastBreak + 1;
  }
}
