"""The other half of layer-parity.js. It needs torch and transformers."""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

found = json.load(sys.stdin)
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float32)
torch.set_grad_enabled(False)


def tokenised(prompt):
    """The prompt's tokens, and which of them are its message."""
    turns = [{"role": "system", "content": prompt["instruction"]}, {"role": "user", "content": prompt["message"]}]
    text = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False) + prompt["cue"]
    encoding = tokenizer(text, add_special_tokens=False)
    start = text.index(prompt["message"])
    return encoding["input_ids"], slice(encoding.char_to_token(start), encoding.char_to_token(start + len(prompt["message"]) - 1) + 1)


def relative_error(ours, states):
    expected = states.mean(0)
    return ((torch.tensor(ours) - expected).norm() / expected.norm()).item()


errors = []
for prompt, ours in zip(found["described"], found["states"]):
    tokens, message = tokenised(prompt)
    hidden = model(torch.tensor([tokens]), output_hidden_states=True).hidden_states
    errors.append(relative_error(ours["input"], hidden[0][0, message]))
    errors += [relative_error(layer["state"], hidden[layer["block"] + 1][0, message]) for layer in ours["layers"]]
print(f"{len(errors)} mean states differ by at most {max(errors):.1e} of their length.")

tokens, message = tokenised(found["asked"])


def option_logprob(word):
    spellings = [tokenizer(text, add_special_tokens=False)["input_ids"] for text in (f" {word}", word)]
    totals = []
    for spelling in spellings:
        logprobs = model(torch.tensor([tokens + spelling])).logits[0, len(tokens) - 1 :].double().log_softmax(-1)
        totals.append(sum(logprobs[step, token] for step, token in enumerate(spelling)))
    return torch.stack(totals).logsumexp(0).item()


gaps, moves = [], []
for case in found["steered"]:

    def add_vector(_module, _input, output):
        states = output[0] if isinstance(output, tuple) else output
        states[:, message.start :] += torch.tensor(case["vector"])

    with model.model.layers[case["block"]].register_forward_hook(add_vector):
        gaps += [abs(option_logprob(word) - ours) for word, ours in zip(found["concepts"], case["logprobs"])]
    moves += [abs(ours - plain) for ours, plain in zip(case["logprobs"], found["plain"])]
is_zero_plain = all(case["logprobs"] == found["plain"] for case in found["steered"] if case["strength"] == 0)
print(f"{len(gaps)} steered log-probabilities differ by at most {max(gaps):.4f} nats; steering moved them by up to {max(moves):.1f}.")
print(f"Strength 0 changes {'nothing' if is_zero_plain else 'SOMETHING'}.")
sys.exit(0 if max(errors) < 0.01 and max(gaps) < 0.1 and is_zero_plain else 1)
