"""A program that plays over stdin and stdout. It builds tanks, and attacks when it has eight.

run-match --a "agent:python3 examples/agent.py|Tank Bot" --b cpu:beginner
"""

import json
import sys

OPENING = [
    {"type": "deploy", "units": "mcv"},
    *({"type": "build", "item": item} for item in ("powr", "proc", "weap", "proc", "powr", "fix")),
]


def decide(view: dict, guide: dict) -> dict:
    if view["turn"] == 1:
        return {"thoughts": "Ore first, then a factory.", "commands": OPENING}
    commands = []
    busy = {queue["name"] for queue in view["queues"] if queue["batches"]}
    if "3tnk" in view["can_train"] and "vehicle" not in busy:
        commands.append({"type": "train", "item": "3tnk", "count": 3})
    if view["unit_counts"].get("3tnk", 0) < 8:
        return {"thoughts": "Gathering tanks.", "commands": commands}
    known = [building["cell"] for building in view["enemy_buildings"]]
    x, y = known[0] if known else guide["map"]["enemy_start"]
    commands.append({"type": "attack_move", "units": "army", "x": x, "y": y})
    return {"thoughts": "Enough tanks. Attack!", "commands": commands}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "game_started":
        guide = message["guide"]
    elif message["type"] == "decision_needed":
        print(json.dumps({"turn": message["turn"], **decide(message["view"], guide)}), flush=True)
    elif message["type"] == "game_finished":
        print(f"Outcome: {message['outcome']}", file=sys.stderr)
