/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A batch script that runs one command in `folder`. `ending` is shell text, and the only part that is not quoted. */
export function jobScript(folder: string, command: readonly string[], ending = ""): string {
  return `#!/bin/sh\ncd ${shellQuote(folder)} || exit 1\nexec ${command.map(shellQuote).join(" ")}${ending}\n`;
}
