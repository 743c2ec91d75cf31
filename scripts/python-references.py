"""Prints what Python itself gives for seeded inputs: test/fixtures/python.json.

    python3 scripts/python-references.py [PAIRS]
"""

import difflib
import json
import random
import re
import sys

PREAMBLE = re.compile(r"^(the answer is|sure[,!.]?|i think|i believe|it'?s|here'?s)\s*[:.]?", re.I)
REFUSAL = re.compile(r"^\s*(i don'?t know|i'?m not sure|i cannot|i can'?t|sorry|i don'?t have)", re.I)
WORDS = "The a an Paris paris. Jane Austen Łódź 東京 🙂 thé 1984 sure, it's sorry of New York İzmir".split()
OPENINGS = ["", "", "", " ", "The answer is: ", "Sure! ", "I think ", "its ", "Sorry, ", "It's I don't know "]


def normalise(text):
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", text.lower()).split())


def is_right(answer, alias):
    """The scorer as the paper describes it."""
    bare = PREAMBLE.sub("", answer, count=1)
    if REFUSAL.match(answer) or REFUSAL.match(bare):
        return False
    return difflib.SequenceMatcher(None, normalise(bare), normalise(alias)).ratio() >= 0.85


def pair(draw):
    # Past 199 characters, difflib treats common ones as junk.
    alias = " ".join(draw.choices(WORDS, k=60 if draw.random() < 0.04 else draw.randint(1, 4)))
    letters = list(alias)
    for _ in range(draw.randint(0, 2 + len(letters) // 8)):
        at = draw.randrange(len(letters) + 1)
        letters[at : at + draw.randint(0, 1)] = draw.choices("aeT .\u00a0🙂", k=draw.randint(0, 2))
    answer = draw.choice(OPENINGS) + "".join(letters)
    answer = answer if answer.strip() else "x"
    return [answer, alias, difflib.SequenceMatcher(None, answer, alias).ratio(), is_right(answer, alias)]


def shuffle(seed, size):
    items = list(range(size))
    random.Random(seed).shuffle(items)
    return {"seed": seed, "size": size, "first": items[:12]}


generator = random.Random(1)
pairs = [pair(generator) for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 400)]
shuffles = [shuffle(*each) for each in [(42, 10), (42, 87622), (0, 1024), (2**32 - 1, 1025), (7, 1)]]
print(json.dumps({"shuffles": shuffles, "pairs": pairs}, ensure_ascii=False))
