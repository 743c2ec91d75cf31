#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import { errorCode, InputError, WorkError } from "../base/errors.js";
import { packageVersion } from "../base/files.js";
import { addAnalyze } from "./commands/analyze.js";
import { addAudit } from "./commands/audit.js";
import { addDecide } from "./commands/decide.js";
import { addDoctor } from "./commands/doctor.js";
import { addFit } from "./commands/fit.js";
import { addInit } from "./commands/init.js";
import { addMerge } from "./commands/merge.js";
import { addModels } from "./commands/models.js";
import { addPlan } from "./commands/plan.js";
import { addPrereg } from "./commands/prereg.js";
import { addQuestions } from "./commands/questions.js";
import { addRescore } from "./commands/rescore.js";
import { addRun } from "./commands/run.js";
import { addSimulate } from "./commands/simulate.js";
import { addSubmit } from "./commands/submit.js";
import { printError } from "./terminal.js";

const EXIT = { failed: 1, badInput: 2, SIGINT: 130, SIGTERM: 143 };

// Left alone, V8 lets garbage grow to several times the trials that an analysis holds.
setFlagsFromString("--heap-growing-percent=40");

const program = new Command("metacog")
  .description("Does a language model know when it is right?")
  .version(packageVersion())
  .enablePositionalOptions()
  .exitOverride();
for (const add of [
  addRun,
  addAnalyze,
  addDecide,
  addInit,
  addFit,
  addQuestions,
  addAudit,
  addRescore,
  addPrereg,
  addSimulate,
  addPlan,
  addModels,
  addDoctor,
  addMerge,
  addSubmit,
])
  add(program);

// Every write is whole or journalled, so stopping at once loses nothing.
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.on(signal, () => {
    console.error("\nStopped. What was finished is saved, and the same command resumes.");
    process.exit(EXIT[signal]);
  });
}
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") throw error; // A reader such as `head` may leave early.
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else if (error instanceof InputError || error instanceof WorkError) {
    printError(`metacog: ${error.message}`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failed;
  } else {
    printError("metacog: an unexpected error, which is a bug. Saved trials are kept.");
    for (const line of String((error as Error)?.stack ?? error).split("\n")) printError(line);
    process.exitCode = EXIT.failed;
  }
}
