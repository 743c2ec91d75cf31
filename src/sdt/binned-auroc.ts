import type { Counts } from "./count-table.js";

/** The chance that a right trial (s2) lies in a higher bin than a wrong one (s1), the same bin counting half. */
export function binnedAuroc({ s1, s2 }: Counts): number {
  let [wrongBelow, right, orderedPairs] = [0, 0, 0];
  for (let bin = 0; bin < s1.length; bin++) {
    orderedPairs += s2[bin]! * (wrongBelow + s1[bin]! / 2);
    wrongBelow += s1[bin]!;
    right += s2[bin]!;
  }
  return orderedPairs / (wrongBelow * right);
}
