import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { errorCode, errorMessage, InputError, readFailure } from "../base/errors.js";
import { LIMITS } from "./limits.js";

export function tooLarge(path: string, what: string, limit: number = LIMITS.bytes): InputError {
  return new InputError(`${path}: ${what} over ${limit / 1e6} MB, the limit. Split it into smaller files.`);
}

/** A file's content, unpacked if it is gzipped, whatever its name. */
export function readBytes(path: string, limit: number = LIMITS.bytes): Buffer {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= limit) bytes = readFileSync(path);
  } catch (error) {
    throw readFailure(path, error);
  }
  if (!bytes) throw tooLarge(path, "is", limit);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: limit });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(path, "unpacks to", limit);
    throw new InputError(`${path}: is a truncated or damaged gzip file (${errorMessage(error)}). Copy it again.`);
  }
}
