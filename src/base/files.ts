import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFailure } from "./errors.js";

/** A path inside this package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** Writes all of a file or none of it: a crash or a full disk leaves the old version in place. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  makeFolder(dirname(path));
  const draft = `${path}.${process.pid}.tmp`;
  try {
    const file = openSync(draft, "w");
    try {
      writeFileSync(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw writeFailure(path, error);
  }
}

export function writeJson(path: string, value: unknown): void {
  writeWhole(path, `${JSON.stringify(value, null, 2)}\n`);
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The hash of some files' contents, taken one after the other behind `header`. */
export async function hashFiles(paths: readonly string[], algorithm = "sha256", header = ""): Promise<string> {
  const hash = createHash(algorithm).update(header);
  for (const path of paths) {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 22 })) hash.update(chunk);
  }
  return hash.digest("hex");
}

/** A name that every file system accepts and that cannot leave its folder. Different texts may give the same name. */
export function portableName(text: string): string {
  const name = text
    .replace(/[^A-Za-z0-9._-]+/g, "-")
    .slice(0, 80)
    .replace(/^[.-]+|[.-]+$/g, "");
  const isReservedOnWindows = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name);
  return name === "" || isReservedOnWindows ? `_${name}` : name;
}

/** A name for files that differs from all those taken, even where letter case does not count. */
export function freeStem(parts: readonly string[], taken: readonly string[]): string {
  const stem = parts.map((part) => portableName(part.slice(0, 40))).join("--");
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = stem;
  for (let copy = 2; isTaken(name); copy++) name = `${stem}-${copy}`;
  return name;
}
