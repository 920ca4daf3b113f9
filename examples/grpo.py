"""Train with GRPO on episodes of one turn. It needs `trl`, and a running `decision-ra env`.

python examples/grpo.py http://127.0.0.1:8000 --model tuned
"""

import argparse

from datasets import Dataset
from openenv import GenericEnvClient
from trl import GRPOConfig, GRPOTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("address")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--tries", type=int, default=8, help="replies in each position")
parser.add_argument("--tokens", type=int, default=1024, help="of a reply")
parser.add_argument("--cpu", action="store_true")
parser.add_argument("--out", default="trained")
given = parser.parse_args()


def position(env, seed):
    seen = env.reset(seed=seed, turns=1).observation
    texts = {"system": seen["system_prompt"], "user": seen["briefing"]}
    return {"seed": seed, "prompt": [{"role": role, "content": text} for role, text in texts.items()]}


def result(completions, seed, **_):
    """The game's result, and a little more for a reply that could be read."""
    rewards = []
    with GenericEnvClient(base_url=given.address).sync() as env:
        for [reply], each in zip(completions, seed, strict=True):
            env.reset(seed=each, turns=1)
            end = env.step({"reply": reply["content"]})
            rewards.append(end.reward + 0.1 * (end.observation["error"] is None))
    return rewards


with GenericEnvClient(base_url=given.address).sync() as env:
    positions = Dataset.from_list([position(env, seed) for seed in range(given.steps)])
config = GRPOConfig(
    given.out,
    num_generations=given.tries,
    per_device_train_batch_size=1,
    gradient_accumulation_steps=given.tries,
    max_completion_length=given.tokens,
    max_steps=given.steps,
    logging_steps=1,
    use_cpu=given.cpu,
    bf16=not given.cpu,
)
trainer = GRPOTrainer(given.model, result, config, train_dataset=positions)
trainer.train()
trainer.save_model()
