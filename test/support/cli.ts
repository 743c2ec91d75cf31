import { spawn } from "node:child_process";
import { packagePath } from "../../src/base/files.js";
import { scratch } from "./files.js";

/** Starts the built command in an empty folder. `prefix` is a program that runs it. */
export function start(args, { env = {}, cwd = scratch(), prefix = [] } = {}) {
  const [program, ...rest] = [...prefix, process.execPath, packagePath("dist", "cli", "main.js"), ...args.map(String)];
  const child = spawn(program, rest, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return { child, ended: new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output }))) };
}

export const metacog = (args, options) => start(args, options).ended;

/** The result of a command that must succeed. */
export async function metacogJson(args, options) {
  const { code, stdout, stderr } = await metacog([...args, "--json"], options);
  if (code !== 0) throw new Error(`metacog ${args.join(" ")} exited with ${code}:\n${stderr}`);
  return JSON.parse(stdout);
}
