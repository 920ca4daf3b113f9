import json
import re
from pathlib import Path

from decision_ra.commander import limits
from decision_ra.commander.schema import COMMAND_TYPES

REFERENCE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")


def test_the_reference_lists_every_command_and_the_true_limits():
    commands = REFERENCE.split("## Reference")[1].split("## ")[0]
    assert tuple(re.findall(r"^\| `(\w+)`", commands, re.MULTILINE)) == COMMAND_TYPES
    for row in (
        f"reply | {limits.MAX_COMMANDS} |",
        f"| {limits.MAX_TRAIN_COUNT} units, {limits.MAX_BUILD_COUNT} buildings |",
        f"included | {limits.MAX_QUEUE_LENGTH} |",
        f"`units` | {limits.MAX_SELECTORS} |",
        f"Up to {limits.MAX_CELLS_OFF_MAP} cells",
        f"| {limits.MAX_GROUPS}, with names of {limits.MAX_GROUP_NAME} ",
        f"| {limits.MAX_NOTES} characters",
    ):
        assert row in REFERENCE


def test_the_references_example_is_accepted(new_table):
    example = json.loads(REFERENCE.split("```json")[1].split("```")[0])
    assert len(new_table().do(*example["commands"])) == 4
