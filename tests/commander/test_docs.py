import json
import re
from pathlib import Path

from decision_ra.commander import schema
from decision_ra.commander.schema import COMMAND_TYPES

REFERENCE = (Path(__file__).parents[2] / "docs/reference/commands.md").read_text(encoding="utf-8")


def test_the_reference_lists_every_command_and_the_true_limits():
    commands = REFERENCE.split("## Reference")[1].split("## ")[0]
    assert tuple(re.findall(r"^\| `(\w+)`", commands, re.MULTILINE)) == COMMAND_TYPES
    for row in (
        f"reply | {schema.MAX_COMMANDS} |",
        f"| {schema.MAX_TRAIN_COUNT} units, {schema.MAX_BUILD_COUNT} buildings |",
        f"included | {schema.MAX_QUEUE_LENGTH} |",
        f"`units` | {schema.MAX_SELECTORS} |",
        f"Up to {schema.MAX_CELLS_OFF_MAP} cells",
        f"| {schema.MAX_GROUPS}, with names of {schema.MAX_GROUP_NAME} ",
        f"| {schema.MAX_NOTES} characters",
    ):
        assert row in REFERENCE


def test_the_references_example_is_accepted(new_table):
    example = json.loads(REFERENCE.split("```json")[1].split("```")[0])
    assert len(new_table().do(*example["commands"])) == 4
