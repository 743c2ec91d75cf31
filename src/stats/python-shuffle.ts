const SIZE = 624;

/** MT19937, seeded as Python's `random.seed` does for a number below 2³². */
function mersenneTwister(seed: number): () => number {
  const state = new Uint32Array(SIZE);
  const mixed = (index: number, factor: number): number =>
    Math.imul(state[index - 1]! ^ (state[index - 1]! >>> 30), factor);
  state[0] = 19650218;
  for (let index = 1; index < SIZE; index++) state[index] = mixed(index, 1812433253) + index;
  for (let step = 0, index = 1; step < 2 * SIZE - 1; step++) {
    state[index] =
      step < SIZE ? (state[index]! ^ mixed(index, 1664525)) + seed : (state[index]! ^ mixed(index, 1566083941)) - index;
    if (++index === SIZE) [state[0], index] = [state[SIZE - 1]!, 1];
  }
  state[0] = 0x80000000;

  let at = 0;
  return () => {
    const next = (at + 1) % SIZE;
    const joined = (state[at]! & 0x80000000) | (state[next]! & 0x7fffffff);
    let word = state[(at + 397) % SIZE]! ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[at] = word;
    at = next;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}

/** The order that Python gives with `random.seed(seed); random.shuffle(items)`. */
export function pythonShuffle<Item>(items: readonly Item[], seed: number): Item[] {
  const nextWord = mersenneTwister(seed);
  const shuffled = [...items];
  for (let last = shuffled.length - 1; last > 0; last--) {
    let other: number;
    do other = nextWord() >>> Math.clz32(last + 1);
    while (other > last);
    [shuffled[last], shuffled[other]] = [shuffled[other]!, shuffled[last]!];
  }
  return shuffled;
}
