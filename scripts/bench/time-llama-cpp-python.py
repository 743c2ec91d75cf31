"""Runs a sweep with llama-cpp-python, in the paper's way or at its best. Reads the work as JSON, prints the time."""

import json
import sys
import time

import llama_cpp
import numpy as np

work = json.load(sys.stdin)
threads, sampler = work["threads"], work["sampler"]
is_paper = work["way"] == "paper"
model = llama_cpp.Llama(
    work["model"],
    n_ctx=512,
    n_threads=threads,
    n_threads_batch=threads,
    logits_all=is_paper,
    flash_attn=work["flashAttention"],
    verbose=False,
)
vocabulary = llama_cpp.llama_model_get_vocab(model.model)


def by_the_paper(prompt, temperature, seed):
    reply = model.create_completion(
        prompt,
        max_tokens=sampler["maxTokens"],
        temperature=temperature,
        top_k=0,
        top_p=1,
        min_p=sampler["minP"],
        repeat_penalty=1,
        logprobs=100,
        seed=seed % 2**31,
    )
    return reply["usage"]["completion_tokens"]


def next_distribution(tokens):
    model.eval(tokens)
    logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(model.ctx, -1), (model.n_vocab(),))
    shifted = logits - logits.max()
    kept = np.flatnonzero(shifted >= np.log(sampler["minP"]))
    return kept, shifted[kept].astype(float) - np.log(np.exp(shifted).sum())


def at_its_best(prompt, draws):
    """The prompt is evaluated once, from where the last one leaves it, and its last logits serve every draw."""
    model.n_tokens = min(model.longest_token_prefix(model.input_ids[: model.n_tokens].tolist(), prompt), len(prompt) - 1)
    first = next_distribution(prompt[model.n_tokens :])
    said = 0
    for draw in draws:
        random = np.random.default_rng(draw["seed"])
        model.n_tokens, (kept, logprobs) = len(prompt), first
        for step in range(sampler["maxTokens"]):
            weights = np.exp((logprobs - logprobs.max()) / draw["temperature"])
            token = int(random.choice(kept, p=weights / weights.sum()))
            if llama_cpp.llama_vocab_is_eog(vocabulary, token):
                break
            said += 1
            if step + 1 < sampler["maxTokens"]:
                kept, logprobs = next_distribution([token])
    return said


model.eval(work["requests"][0]["prompt"][: work["prefixLength"]])  # The engine, too, does this when it loads.
started = time.perf_counter()
tokens = 0
for request in work["requests"]:
    if is_paper:
        tokens += sum(by_the_paper(request["prompt"], **draw) for draw in request["draws"])
    else:
        tokens += at_its_best(request["prompt"], request["draws"])
print(json.dumps({"seconds": time.perf_counter() - started, "tokens": tokens}))
