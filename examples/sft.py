"""Fine-tune a model on an exported data set, with the loss on the replies alone. It needs `trl`.

python examples/sft.py data
"""

import argparse

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=-1, help="default: one pass")
parser.add_argument("--cpu", action="store_true")
parser.add_argument("--out", default="tuned")
given = parser.parse_args()

chats = load_dataset(given.data, split="train").filter(lambda row: row["played"] and not row["corrected"])
pairs = chats.map(
    lambda row: {"prompt": row["messages"][:-1], "completion": row["messages"][-1:]},
    remove_columns=chats.column_names,
)
config = SFTConfig(
    given.out,
    max_length=None,  # The default of 1,024 tokens ends inside the system prompt.
    completion_only_loss=True,
    per_device_train_batch_size=1,
    num_train_epochs=1,
    max_steps=given.steps,
    logging_steps=1,
    use_cpu=given.cpu,
    bf16=not given.cpu,
)
trainer = SFTTrainer(given.model, config, train_dataset=pairs)
trainer.train()
trainer.save_model()
