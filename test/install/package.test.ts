// The package as a user gets it, outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/files.js";
import { scratch, write } from "../support/files.js";

const node = (cwd, ...args) =>
  execFileSync(process.execPath, args, {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, METACOG_MODELS: packagePath("models") },
  });
const npm = (cwd, ...args) =>
  node(cwd, process.env.npm_execpath, ...args, "--no-audit", "--no-fund", "--prefer-offline");
const listing = (folder) =>
  readdirSync(folder, { recursive: true }).map((file) => [file, statSync(join(folder, file)).mtimeMs]);

/** The sources as they are now, committed to a repository of their own. */
function repository() {
  const folder = scratch();
  const sources =
    "package.json package-lock.json tsconfig.json .gitignore src scripts prereg data/starter-questions.jsonl data/metaprobe data/introspect data/reality-check models/catalogue.yaml";
  for (const path of sources.split(" ")) cpSync(packagePath(path), join(folder, path), { recursive: true });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Sources"]])
    execFileSync("git", args, { cwd: folder, stdio: "pipe" });
  return folder;
}

test.each([
  [
    "npm pack",
    (folder) =>
      join(folder, JSON.parse(npm(packagePath(), "pack", "--json", "--pack-destination", folder))[0].filename),
  ],
  ["a git URL", () => `git+${pathToFileURL(repository()).href}`],
])("installed from %s, it runs the starter study and writes nothing into its own folder", (_, sourceIn) => {
  const folder = scratch();
  write("package.json", '{"type": "module"}', folder);
  npm(folder, "install", sourceIn(folder));
  const installed = join(folder, "node_modules", "metacog-sdt");
  const before = listing(installed);
  const { series } = JSON.parse(
    node(
      folder,
      process.env.npm_execpath,
      "exec",
      "--no",
      "--",
      "metacog",
      "run",
      "starter",
      "--limit",
      "20",
      "--resamples",
      "200",
      "--json",
    ),
  );
  expect(series[0].trials).toBe(140);
  expect(listing(installed)).toEqual(before);

  // Without addons, a library that loaded llama.cpp would throw.
  const program =
    'import { analyze } from "metacog-sdt"; console.log((await analyze(["analysis-out/starter-limit-20"], { resamples: 0 })).series[0].trials);';
  expect(node(folder, "--no-addons", write("use.js", program, folder)).trim()).toBe("140");
  const typed = write(
    "use.ts",
    'import { fitTable } from "metacog-sdt";\n// @ts-expect-error\nconst ratio: number = fitTable({ s1: [1, 2], s2: [2, 1] }).mRatio;',
    folder,
  );
  node(
    folder,
    packagePath("node_modules", "typescript", "bin", "tsc"),
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    typed,
  );
});
