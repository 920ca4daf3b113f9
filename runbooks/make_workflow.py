#!/usr/bin/env python3
"""Print the Jetty task that runs RUNBOOK.md. Without --image, this is task-workflow.json."""

import argparse
import json
import re
import runpy
from pathlib import Path

RUNBOOK = Path(__file__).with_name("RUNBOOK.md")
# This script also runs where the package is not installed.
VERSION = runpy.run_path(str(RUNBOOK.resolve().parents[1] / "decision_ra/version.py"))["VERSION"]
AGENT_FIELDS = ("agent", "model", "model_provider")
TIMEOUT_S = 6 * 3600
VARIABLES = {
    "results_dir": "/app/results",
    "player_a": "sonnet5",
    "player_b": "cpu:normal",
    "game_id": "game-1",
    "max_ticks": "30000",
    # Jetty may merge these into a launch that leaves them out, so they must mean "not given".
    **dict.fromkeys(("seed", "map", "factions", "handicap", "max_cost"), ""),
}


def workflow(image: str | None) -> dict[str, object]:
    text = RUNBOOK.read_text("utf-8")
    front_matter = dict(re.findall(r"^(\w+): (.+)$", text.split("---\n")[1], re.MULTILINE))
    image = image or f"{front_matter['image'].rpartition(':')[0]}:{VERSION}"
    return {
        "steps": ["run"],
        "init_params": {
            **{name: front_matter[name] for name in AGENT_FIELDS},
            "vars": VARIABLES,
            "file_paths": [],
            "instruction": text.replace(f"image: {front_matter['image']}", f"image: {image}", 1),
        },
        "step_configs": {
            "run": {
                "activity": "runbook",
                "image": image,
                **{f"{name}_path": f"init_params.{name}" for name in (*AGENT_FIELDS, "instruction")},
                "template_variables_path": "init_params.vars",
                "files_path": "init_params.file_paths",
                "cpus": 4,
                "memory": "8G",
                "network_enabled": True,
                "timeout_sec": TIMEOUT_S,
            }
        },
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image", help=f"where you pushed it, as in ghcr.io/you/decision-ra:{VERSION}")
    print(json.dumps(workflow(parser.parse_args().image), indent=2))
