import { existsSync } from "node:fs";
import type { Command } from "commander";
import { preregistrationDocument } from "../../analysis/prereg-document.js";
import { InputError } from "../../base/errors.js";
import { writeJson, writeWhole } from "../../base/files.js";
import { loadDataset, locateDataset } from "../../study/datasets.js";
import { type LoadedStudy, loadStudy } from "../../study/load-study.js";
import {
  deviations,
  LOCK_CAVEAT,
  lockPaths,
  makeLock,
  type QuestionHashes,
  readLock,
} from "../../study/prereg-lock.js";
import { addCommand, type JsonFlag } from "../arguments.js";
import { printResult, terminalObserver } from "../terminal.js";

export function addPrereg(program: Command): void {
  const prereg = program
    .command("prereg")
    .description("lock a study's plan, and check it against the lock")
    .addHelpText("after", "\nExample:\n  metacog prereg lock my-study.yaml");
  addCommand(
    prereg,
    "lock <study>",
    "write a hash of the plan, and a document to deposit with a registry",
    "prereg lock my-study.yaml",
  ).action(async (path: string, { json }: JsonFlag) => {
    const loaded = loadStudy(path);
    const paths = lockPaths(path);
    const hashes = await questionHashes(loaded);
    const earlier = readLock(path);
    if (earlier && deviations(earlier, loaded.study, hashes).length > 0) {
      throw new InputError(
        `${paths.lock}: locks another plan; "metacog prereg check" lists the changes. To register anew, copy the study under another name.`,
      );
    }
    const lock = earlier ?? makeLock(loaded.study, hashes);
    if (!earlier) writeJson(paths.lock, lock);
    if (!earlier || !existsSync(paths.document))
      writeWhole(paths.document, preregistrationDocument(loaded.study, lock));
    printResult(json, { sha256: lock.sha256, ...paths, caveat: LOCK_CAVEAT }, () => [
      `SHA-256 ${lock.sha256}`,
      `Lock: ${paths.lock}`,
      `Document to deposit: ${paths.document}`,
      LOCK_CAVEAT,
    ]);
  });

  addCommand(
    prereg,
    "check <study>",
    "list each deviation from the lock; exits with 1 if there is one",
    "prereg check my-study.yaml",
  ).action(async (path: string, { json }: JsonFlag) => {
    const loaded = loadStudy(path);
    const lock = readLock(path);
    if (!lock) throw new InputError(`${lockPaths(path).lock}: no such file. Write it with "metacog prereg lock".`);
    const changes = deviations(lock, loaded.study, await questionHashes(loaded));
    printResult(
      json,
      { sha256: lock.sha256, lockedAt: lock.lockedAt, deviations: changes, caveat: LOCK_CAVEAT },
      () => [
        changes.length === 0
          ? `The study is as it was locked on ${lock.lockedAt.slice(0, 10)}.`
          : "Deviations from the lock (what was added is exploratory):",
        ...changes.map(({ description }) => `  ${description}`),
        LOCK_CAVEAT,
      ],
    );
    if (changes.length > 0) process.exitCode = 1;
  });
}

/** Of the data sets that are on this machine. Locking fetches nothing. */
async function questionHashes(loaded: LoadedStudy): Promise<QuestionHashes> {
  const { study, folder } = loaded;
  const hashes: QuestionHashes = [];
  for (const dataset of study.datasets) {
    if (!locateDataset(dataset, folder).every(({ isPresent }) => isPresent)) continue;
    hashes.push({ name: dataset.name, sha256: (await loadDataset(dataset, loaded, terminalObserver)).sha256 });
  }
  return hashes;
}
