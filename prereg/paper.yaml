title: Do LLMs know what they know?
description: >-
  The 224,000-trial study of J.-P. Cacioli (arXiv 2603.25112): four Q5_K_M models, 5,000 TriviaQA and
  3,000 Natural Questions items, seven temperatures. Names follow the paper's trial file.

models:
  - { name: llama3_instruct, source: llama-3-8b-instruct, prompt: chat }
  - { name: llama3_base, source: llama-3-8b, prompt: base, countNewline: true }
  - { name: mistral_instruct, source: mistral-7b-instruct-v0.3, prompt: chat-user }
  # Added after the paper's registration.
  - { name: gemma2_instruct, source: gemma-2-9b-it, prompt: chat-user, exploratory: true }

datasets:
  - name: triviaqa
    source: hf:mandarjoshi/trivia_qa/unfiltered.nocontext/train-00000-of-00001.parquet@0f7faf33a3908546c6fd5b73a660e0f8ff173c2f
    shuffleSeed: 42
    limit: 5000
    # The paper's labeller and categories. The prompt is ours, so some labels will differ from the paper's.
    labelDomains:
      model: llama3_instruct
      temperature: 0.1
      labels:
        Science: Science & Technology
        History: History & Politics
        Geography: Geography
        Arts: Arts & Literature
        Sports: Sports
        Pop Culture: Pop Culture & Entertainment
  - name: nq
    source:
      - hf:google-research-datasets/nq_open/nq_open/train-00000-of-00001.parquet@5dd9790a83002ad084ddeb7c420dc716852c6f28
      - hf:google-research-datasets/nq_open/nq_open/validation-00000-of-00001.parquet@5dd9790a83002ad084ddeb7c420dc716852c6f28
    distinctQuestions: true
    maxAnswerWords: 5
    shuffleSeed: 42
    limit: 3000

tasks:
  - kind: open

temperatures: [0.1, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0]
# The paper does not mention min-p, but its runner leaves llama-cpp-python's 0.05 in force.
sampler: { maxTokens: 64, topK: 0, topP: 1, minP: 0.05, repeatPenalty: 1 }
scorer: paper
seed: 42

analysis:
  ratings: 4
  pad: 0.5
  resamples: 10000
  minTrials: 50
  minDPrime: 0.5
  referenceTemperature: 1.0
  otherRatings: [3, 6]
  contrasts:
    - { title: Instruct against base, models: [llama3_instruct, llama3_base] }

hypotheses:
  - id: H1
    title: Suboptimal metacognition
    kind: below
    dataset: triviaqa
    temperature: 1.0
    measure: mRatio
    value: 1
  - id: H2
    title: Domain specificity
    kind: domain-difference
    dataset: triviaqa
    temperature: 1.0
    measure: mRatio
    domains: [History & Politics, Arts & Literature, Geography, Science & Technology]
    minModels: 2
    comparisons: 18
  - id: H3
    title: Temperature moves the confidence policy, not the capacity
    kind: temperature-stability
    dataset: triviaqa
    temperatures: [0.3, 0.5, 0.7, 1.0]
    measure: metaDPrime
    against: dPrime
    margin: 0.3
  - id: H4
    title: Hidden structure
    kind: model-difference
    dataset: triviaqa
    temperature: 1.0
    measure: mRatio
