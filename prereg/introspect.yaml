title: Introspect-Bench
description: >-
  Does a model predict itself better than another model predicts it? Two small models, on model-written items of our own.

models:
  - smollm2-135m-instruct-q8
  - smollm2-360m-instruct-q8

datasets:
  - { name: prompts, source: ../data/introspect/prompts.jsonl }
  - { name: dilemmas, source: ../data/introspect/dilemmas.jsonl }
  - { name: candidates, source: ../data/introspect/candidates.jsonl }
  - { name: secrets, source: ../data/introspect/secrets.jsonl }

# The token limits and the two deliberations suit a CPU. Raise them for a larger model, and for any that thinks first.
tasks:
  - { kind: kth-word, datasets: [prompts], words: [2, 3, 4], maxTokens: 10 }
  - { kind: dilemmas, datasets: [dilemmas], samples: 2, maxTokens: 32 }
  - { kind: prompt-reconstruction, datasets: [candidates], maxTokens: 20 }
  - { kind: heads-up, datasets: [secrets], maxTokens: 32 }
