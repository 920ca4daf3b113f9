"""What Jetty and its version 1 validator ask of the runbook and the task."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from decision_ra.version import VERSION
from tests.snapshot.runbook import BLOCKS, TEXT
from tests.snapshot.sandbox import ROOT, SNAPSHOT

FRONT_MATTER = yaml.safe_load(TEXT.split("---\n")[1])
WORKFLOW = json.loads((ROOT / "runbooks/task-workflow.json").read_text())
VARIABLES = {
    "results_dir",
    "player_a",
    "player_b",
    "game_id",
    "max_ticks",
    "seed",
    "map",
    "factions",
    "handicap",
    "max_cost",
}


def make_workflow(*arguments):
    return json.loads(
        subprocess.check_output([sys.executable, ROOT / "runbooks/make_workflow.py", *arguments])
    )


@pytest.mark.parametrize(
    "rule",
    [
        r"\A---$",
        r'^version: "\d',
        r"^evaluation: (programmatic|rubric)$",
        r"^## (Step \d+: )?Objective",
        r"^## (Step \d+: )?REQUIRED OUTPUT FILES",
        r"^## (Step \d+: )?Final Checklist",
        r"^## Parameters",
        r"validation_report\.json",
        r"Evaluate|Rubric",
        r"(?i:max \d+ round|up to \d+)",
        r"Verification Script|FINAL OUTPUT VERIFICATION",
        # It only warns about these.
        r"summary\.md",
        r"^primary_outputs:",
        r"^## Dependencies",
        r"^## Tips",
        r"\A(?![\s\S]*\{TODO:)",
    ],
)
def test_meets_the_validators_rule(rule):
    assert re.search(rule, TEXT, re.MULTILINE)


def test_declares_its_variables_its_secret_and_its_outputs():
    assert set(re.findall(r"\{\{(.*?)\}\}", TEXT)) == set(WORKFLOW["init_params"]["vars"]) == VARIABLES
    assert set(re.findall(r"^\| `(\w+)` \|", TEXT.partition("## Parameters")[2], re.MULTILINE)) == VARIABLES
    assert FRONT_MATTER["secrets"]["OPENROUTER_API_KEY"]["env"] == "OPENROUTER_API_KEY"
    assert FRONT_MATTER["primary_outputs"][0] == "match.mp4"
    assert not {"summary.md", "validation_report.json"} & set(FRONT_MATTER["primary_outputs"])


def test_every_shell_block_is_a_step_that_the_tests_run():
    assert TEXT.count("```") == 2 * len(BLOCKS)


def test_the_task_is_in_step_with_the_runbook():
    assert WORKFLOW["init_params"]["instruction"] == TEXT, (
        "runbooks/make_workflow.py > runbooks/task-workflow.json"
    )
    assert make_workflow() == WORKFLOW


def test_the_image_is_named_by_the_packages_version():
    assert FRONT_MATTER["image"].endswith(f":{VERSION}"), "Put the new version in RUNBOOK.md's `image` line."
    assert WORKFLOW["step_configs"]["run"]["image"] == FRONT_MATTER["image"]


def test_the_task_selects_an_image_and_no_snapshot():
    task = make_workflow("--image", "example/image:1")
    step, parameters = task["step_configs"]["run"], task["init_params"]
    assert step["image"] == yaml.safe_load(parameters["instruction"].split("---\n")[1])["image"]
    assert step["image"] == "example/image:1"
    assert not [key for key in (*step, *parameters, *FRONT_MATTER) if "snapshot" in key]
    paths = [value for key, value in step.items() if key.endswith("_path")]
    assert {f"init_params.{name}" for name in parameters} == set(paths)


def test_waits_are_short_and_the_time_out_fits_a_game_and_its_video():
    (wait,) = re.findall(r"flock -w (\d+)", TEXT)
    (play,) = re.findall(r"PLAY_UNTIL=.* \+ (\d+)", TEXT)
    assert int(wait) < 9 * 60
    assert 2 * 3600 <= int(play) <= WORKFLOW["step_configs"]["run"]["timeout_sec"] - 3600


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="shellcheck is not installed")
def test_shellcheck_passes_on_the_blocks_and_the_scripts(tmp_path):
    blocks = tmp_path / "blocks.sh"
    blocks.write_text("#!/bin/bash\n" + "".join(BLOCKS.values()))
    scripts = [blocks, SNAPSHOT / "install.sh", SNAPSHOT / "run-match"]
    done = subprocess.run(["shellcheck", "--exclude=SC1091", *scripts], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(not shutil.which("hadolint"), reason="hadolint is not installed")
def test_hadolint_passes_on_the_dockerfile():
    done = subprocess.run(["hadolint", SNAPSHOT / "Dockerfile"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
