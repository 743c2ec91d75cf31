/** What Python's `str.split` and `\s` take for white space, which differs from JavaScript's in six characters. */
export const PYTHON_SPACE = "[\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]";

const SPACES = new RegExp(`${PYTHON_SPACE}+`);

/** Python's `text.split()`. */
export function pythonSplit(text: string): string[] {
  return text.split(SPACES).filter((word) => word !== "");
}
