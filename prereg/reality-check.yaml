title: The reality check
description: >-
  Can a model report its hidden states, or tell that they were tampered with? Each claim stands against the controls
  that could refute it, on model-written items of our own.

models:
  - smollm2-135m-instruct-q8

datasets:
  - { name: sentences, source: ../data/reality-check/sentences.jsonl }
  - { name: concepts, source: ../data/reality-check/concepts.jsonl }

tasks:
  - kind: hidden-labels
    datasets: [sentences]
    layer: 0.5
    components: [1]
    exampleCounts: [2, 8, 32]
  - kind: tampering
    datasets: [concepts]
    layers: [0.25, 0.5, 0.75]
    # The first five are the published ones, which are under a tenth of a state's length in this model.
    strengths: [1, 2, 4, 6, 8, 32, 128]
    repeats: 2
