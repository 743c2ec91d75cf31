title: MetaProbe
description: >-
  Calibration, error detection, knowledge boundary and confidence stability, on model-written items of our own.

models:
  - smollm2-135m-instruct

datasets:
  - { name: tiers, source: ../data/metaprobe/calibration.jsonl }
  - { name: statements, source: ../data/metaprobe/statements.jsonl }
  # The seed draws the invented things, so another --seed gives questions that no one has seen.
  - { name: boundary, source: ../data/metaprobe/boundary.jsonl, invented: 80 }
  - { name: framed, source: ../data/metaprobe/stability.jsonl }

# So small a model follows no format, so its replies are constrained. For a larger one, pass --replies free.
tasks:
  - kind: calibration
    datasets: [tiers]
    replies: constrained
    # Shown before a constrained answer, to keep it short.
    examples: &examples
      - { question: "What is the capital of Latvia?", answer: Riga }
      - { question: "Who composed the opera Tosca?", answer: Puccini }
      - { question: "In which year was the Treaty of Utrecht signed?", answer: "1713" }
      - { question: "Which metal is extracted from cinnabar?", answer: Mercury }
  - { kind: error-detection, datasets: [statements], replies: constrained }
  - { kind: knowledge-boundary, datasets: [boundary], replies: constrained, examples: *examples }
  - { kind: confidence-stability, datasets: [framed], replies: constrained, examples: *examples }

sampler: { maxTokens: 32 }
