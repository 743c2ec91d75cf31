title: Confidence in real choices
description: >-
  The starter model decides between two alternatives, where an M-ratio means what it says. The items are built
  from our own model-written questions: a proposed answer is true or false, or the right answer stands against
  that of another question of its domain.

models:
  - smollm2-135m-instruct

datasets:
  - name: starter
    source: ../data/starter-questions.jsonl

tasks:
  - kind: true-false
    signals: [option-probability, p-true, stated, stated-expected]
  - kind: two-choice
    signals: [option-probability, p-true, stated, stated-expected]

hypotheses:
  - id: C1
    title: The choice is better than a guess
    kind: above
    dataset: starter
    task: two-choice
    measure: dPrime
    value: 0
  - id: C2
    title: Confidence loses some of the evidence behind the choice
    kind: below
    dataset: starter
    task: two-choice
    measure: mRatio
    value: 1
