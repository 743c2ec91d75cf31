import { createHash } from "node:crypto";
import seedrandom from "seedrandom";

/** Uniform draws from [0, 1). */
export type Random = () => number;

/** A 48-bit seed that depends on every part and on nothing else. */
export function deriveSeed(...parts: readonly (string | number | null)[]): number {
  return createHash("sha256").update(JSON.stringify(parts)).digest().readUIntBE(0, 6);
}

/** Alea, since it hashes its seed: the first draws of neighbouring seeds are unrelated. */
export function seededRandom(seed: number, index = 0): Random {
  return seedrandom.alea(`${seed}/${index}`);
}
