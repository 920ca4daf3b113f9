"""Records what players are told. `python -m tests.golden.record` writes the files of a new interface version.

The files of a version are never rewritten: games are rated together only if their players saw the same.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

from decision_ra import play_match
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.schema import RESPONSE_SCHEMA
from decision_ra.commander.seat import Seat
from decision_ra.game.observation import QueueItem, SupportPower
from decision_ra.game.rules import Rules
from tests.commander.stage import Stage
from tests.commander.table import build, go, train
from tests.fixtures import RULES
from tests.golden.players import Attacker, Prober, order
from tests.support.games import rows

FOLDER = Path(__file__).with_name(f"v{INTERFACE_VERSION}")
UPDATE = "python -m tests.golden.record"
SHOWN_TURNS = {*range(1, 8), *range(12, 18), *range(23, 28)}


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def as_json(value):
    return json.dumps(value, ensure_ascii=False)


def fields(model):
    return "".join(f"{name}: {as_json(value)}\n" for name, value in model.model_dump(mode="json").items())


def results(commands, outcomes):
    return [
        f"> {as_json(command)[:110]}\n  {'ok' if outcome['ok'] else 'refused'}: {outcome['message']}"
        for command, outcome in zip(commands, outcomes, strict=True)
    ]


def lite_game():
    """Some of one side's turns in full, and everything as digests."""
    prober, attacker = Prober(), Attacker()
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "golden"
        options = {"engine": "lite", "seed": 1, "max_ticks": 6400, "video": False}
        result = play_match(prober, attacker, out=out, game_id="golden", **options)
        log = {slot: rows(out, slot) for slot in "ab"}
    text, digests = [], []
    for turn, row in zip(prober.turns, log["a"], strict=True):
        if turn.turn in SHOWN_TURNS:
            text += [turn.briefing, *results(row["commands"], row["results"]), ""]
    for slot, player in (("a", prober), ("b", attacker)):
        digests.append(f"{slot} intro={digest(player.intro.model_dump_json())}")
        digests += [
            f"{slot} turn {turn.turn} state={row['state_hash']} briefing={digest(turn.briefing)} "
            f"view={digest(turn.view.model_dump_json())} results={digest(as_json(row['results']))}"
            for turn, row in zip(player.turns, log[slot], strict=True)
        ]
    digests.append(f"end {result.end_reason} tick={result.end_tick} state={result.state_hash}\n")
    return {
        "prompt.txt": prober.intro.system_prompt,
        "guide.txt": fields(prober.intro.guide),
        "view.txt": fields(prober.turns[:26][-1].view),
        "game.txt": "\n".join(text),
        "digests.txt": "\n".join(digests),
    }


def response_schema():
    return {"schema.json": json.dumps(RESPONSE_SCHEMA, indent=1) + "\n"}


def openra_prompts():
    """OpenRA's unit figures on a lite map, so that OpenRA need not be installed."""
    rules = Rules.model_validate_json(RULES.read_bytes())
    guides = {name: Seat(Stage(rules), "a", name, 30_000, "russia").guide for name in rules.factions}
    digests = [
        f"{faction} prompt={digest(system_prompt(guide))} guide={digest(guide.model_dump_json())}\n"
        for faction, guide in guides.items()
    ]
    return {"openra_prompt.txt": system_prompt(guides["england"]), "openra_digests.txt": "".join(digests)}


def staged_turns():
    """What a short lite game does not reach: OpenRA's commands, failed turns and a briefing that is cut."""
    stage, text = Stage(Rules.model_validate_json(RULES.read_bytes())), []

    def play(*commands, **answer):
        outcomes = [outcome.model_dump() for outcome in stage.run(*commands, **answer)]
        orders = [sent.model_dump_json(exclude_defaults=True) for sent in stage.orders]
        text.extend([stage.text, f"view={digest(stage.view.model_dump_json())}"])
        text.extend([*results(commands, outcomes), *orders, ""])

    for place, item in enumerate(("fact", "powr", "barr", "proc", "weap", "dome", "fix")):
        stage.add(item, (4 + 4 * place, 16), health=100 - 10 * place)  # Ids 1 to 7.
    for item in ("apc", "e6", "mcv", "harv", "mig", "3tnk"):  # Ids 8 to 13.
        stage.add(item, health=40, passengers=3 * (item == "apc"))
    stage.add("e1", count=4)
    for item, age, owner in (("oilb", 0, "neutral"), ("heli", 0, "enemy"), ("powr", 300, "enemy")):
        stage.add_other(item, (40 + len(stage.others), 20), age, owner)
    stage.add_other("2tnk", (50, 20), age=100)
    powers = [SupportPower(id=f"p{n}", name=f"Power {n}", remaining_ticks=n * 99) for n in range(2)]
    stage.extra = {"support_powers": powers, "power_drained": 50, "stored": 90, "storage": 100, "credits": 19}
    stage.items = {"building": [QueueItem(item="powr", progress=100, ready=True), QueueItem(item="stek")]}
    play(
        *(order("support_power", "e1", item=name, x=50, y=20) for name in ("p0", "p0", "Power 1", "p9")),
        *(order("attack", "army", target=target) for target in (1002, 1003, 1004)),
        order("capture", ["e6", "e1"], target=1001),
        order("enter", ["e1", "3tnk", "apc"], target=8),
        order("unload", "apc"),
        order("repair", ["weap", "3tnk", "e6"]),
        order("repair", ["weap", "3tnk"], on=False),
        order("power_down", "dome"),
        order("power_down", "dome", on="off"),
        order("deploy", "mcv", x=37, y=42),
        go("move", "mcv", (30, 20)),
        *(build(item) for item in ("spen", "tsla", "iron", "iron", "pbox")),
        train("3tnk"),
        order("sell", "dome"),
        order("stop", "dome"),
    )
    stage.items, stage.extra = {}, {}
    for error in ("truncated", "timeout", "refused", "crash"):
        play(error=error, error_detail="The detail.")
    for crowd in (80, 320):
        for number in range(crowd):
            cell = number * 37 % 100, number * 11 % 47
            stage.add(("e1", "e3", "3tnk", "silo")[number % 4], cell, health=1 + number % 100)
            stage.add_other(("e1", "1tnk", "pbox")[number % 3], cell, age=number % 2, health=1 + number % 100)
        groups = [order("group", 14 + number, name=f"g{number}") for number in range(20)]
        play(*groups, *[order("stop", ["q" * 40, "r" * 40, "s", "fact"])] * 3, notes="n" * 1000)
    play(order("surrender"), order("stop", "e1"))
    return {"staged.txt": "\n".join(text)}


SCENARIOS = (lite_game, response_schema, openra_prompts, staged_turns)


def main():
    if FOLDER.exists():
        sys.exit(
            f"Interface version {INTERFACE_VERSION} is already recorded. "
            "Raise INTERFACE_VERSION in decision_ra/commander/__init__.py first."
        )
    files = {name: text for scenario in SCENARIOS for name, text in scenario().items()}
    FOLDER.mkdir()
    for name, text in files.items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
    print(f"Wrote {FOLDER}. Compare it with the version before, to see what changes for players.")


if __name__ == "__main__":
    main()
