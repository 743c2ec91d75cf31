/** Control characters, halves of surrogate pairs, non-characters and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/gu;

/** Text for one line of a terminal, a chart or a spreadsheet. What would act on them is spelt out instead. */
export function plainLine(text: string): string {
  return text.replace(UNPRINTABLE, (character) => ("\t\n\r".includes(character) ? " " : unicodeEscape(character)));
}

export function shortened(text: string, length: number): string {
  const characters = [...text];
  if (characters.length <= length) return text;
  // Names often differ at their ends.
  const tail = Math.floor(length / 3);
  return `${characters.slice(0, length - tail - 1).join("")}…${characters.slice(-tail).join("")}`;
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
