import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../dist/base/files.js";

const isWindows = process.platform === "win32";

/** A Python with one pinned peer from PyPI, in an ignored folder. */
export function pythonWith(requirement, ...alsoNeeded) {
  const folder = packagePath(".peers", requirement.replace("==", "-"));
  const python = isWindows ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
  if (!existsSync(join(folder, "ready"))) {
    console.error(`Installing ${requirement}...`);
    execFileSync(isWindows ? "python" : "python3", ["-m", "venv", folder], { stdio: "inherit" });
    execFileSync(python, ["-m", "pip", "install", "--quiet", requirement, ...alsoNeeded], { stdio: "inherit" });
    writeFileSync(join(folder, "ready"), "");
  }
  return python;
}
