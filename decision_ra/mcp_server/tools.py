"""What a client reads about the tools.

The schemas have no unions, references or defaults, which some clients reject. They guide the model, and the
commander checks each command, so that a bad one is refused alone.
"""

from typing import Any

from decision_ra.commander import schema
from decision_ra.commander.prompt import command_forms
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN, turn_count
from decision_ra.mcp_server.request import DEFAULT_OPPONENT, ServerSettings
from decision_ra.records.config import Limits

INSTRUCTIONS = (
    "Play Command & Conquer: Red Alert, a strategy game, in turns. Call new_game, read the rules that it "
    "returns, and then call act once for each turn until the game is over. Every answer ends by naming the "
    "next call. Looking for the game's files or its status with other tools during the game is cheating."
)

DESCRIPTIONS = {
    "new_game": (
        "Start a game of Red Alert, or continue an unfinished one by giving only its `out`. Returns the "
        "rules (the map, and all that you can build) and your first briefing. Then call act for each turn. "
        "Every argument is optional. One game is played at a time."
    ),
    "observe": (
        'Show the present turn again, or the result. It changes nothing. Call it after a "Still waiting" '
        "answer, or with rules=true if you no longer have the rules."
    ),
    "act": (
        f"Give your commands for one turn. The game then runs for {TICKS_PER_TURN // TICKS_PER_SECOND} "
        "seconds of its own time, and stops again. Returns what became of each command with the next "
        'briefing, or the result, or "Still waiting". Repeating a call is safe, because a turn is applied '
        "only once. When there is nothing to decide, a `wait` command saves calls. "
        "A game usually begins with "
        '[{"type": "deploy", "units": ["mcv"]}, {"type": "build", "item": "powr"}, '
        '{"type": "build", "item": "proc"}].'
    ),
}

_COMMAND_FIELDS = {
    "type": "Each type, with its fields ([optional]):\n"
    + "\n".join(f"- {name}: {form}" for name, form in command_forms("tool").items()),
    "units": 'Your units or buildings: ids ("7", "7-12"), types ("e1": all of them), labels in the briefing '
    '("F2"), group names, "army", "idle", "infantry" or "vehicles".',
    "item": 'An id from the rules, such as "powr" or "e1".',
    "count": f"How many: at most {schema.MAX_TRAIN_COUNT} units, {schema.MAX_BUILD_COUNT} buildings, "
    f"or {schema.MAX_WAIT} turns to wait.",
    "x": "A cell's column. It grows to the east.",
    "y": "A cell's row. It grows to the south.",
    "target": 'An id from the briefing, such as "1004". To `attack`, it may be a type, such as "v2rl".',
    "name": "A group's name.",
    "queued": "Do it after the units' earlier orders.",
    "repeat": "Keep training the item until it is cancelled.",
    "together": "Ground units take one route and wait for the slowest, with artillery behind.",
    "retreat_below": "They fall back to base under this percentage of their value (cost times health).",
}


def input_schemas(settings: ServerSettings) -> dict[str, dict[str, Any]]:
    ticks = Limits().max_ticks
    paid = " The others are paid models." if settings.max_cost else ""
    opponent = (
        "The cpu levels are the game's own AI, weakest first. Of the scripts, idle does nothing and expert "
        f"is the strongest.{paid} Default: {DEFAULT_OPPONENT}."
    )
    engine = "openra is the real game, and lite a small imitation. Default: openra if it is set up."
    new_game = {
        "opponent": _field("string", opponent, enum=list(settings.opponents())),
        "engine": _field("string", engine, enum=["auto", "openra", "lite"]),
        "seed": _field("integer", "The same seed and commands give the same game. Default: random."),
        "map": _field("string", "Default: the engine's usual map. An unknown name lists the maps."),
        "max_ticks": _field(
            "integer",
            f"The game's length, at {TICKS_PER_TURN} ticks a turn. After it the higher score wins. "
            f"Default: {ticks}, which is {turn_count(ticks)} turns.",
        ),
        "handicap": _field(
            "string",
            'Yours and the opponent\'s, such as "0,20": so many percent less firepower and health, and '
            "slower production. Each is 0 to 95 in steps of 5. Default: none.",
        ),
        "out": _field(
            "string", "The game's folder, under the server's working folder. Default: a new one in games/."
        ),
    }
    commands = (
        f"At most {schema.MAX_COMMANDS}, carried out in order. A refused one stops no other. [] passes."
    )
    notes = f"Your plan, up to {schema.MAX_NOTES} characters. Each briefing shows it until you replace it."
    notes += " Empty text keeps it."
    act = {
        "turn": _field("integer", "The number that the last answer named. It jumps after a `wait`."),
        "commands": _field("array", commands, items=_command()),
        "thoughts": _field("string", "Why, briefly. The report and the video show it."),
        "notes": _field("string", notes),
    }
    return {
        "new_game": {"type": "object", "properties": new_game},
        "observe": {"type": "object", "properties": {"rules": _field("boolean", "Also repeat the rules.")}},
        "act": {"type": "object", "properties": act, "required": ["turn", "commands"]},
    }


def _field(kind: str, description: str, **more: object) -> dict[str, Any]:
    return {"type": kind, "description": description, **more}


def _command() -> dict[str, Any]:
    """A model's command, whose unused fields are left out instead of being null."""
    fields = {}
    for name, field in schema.RESPONSE_SCHEMA["properties"]["commands"]["items"]["properties"].items():
        description = {"description": _COMMAND_FIELDS[name]} if name in _COMMAND_FIELDS else {}
        fields[name] = field.get("anyOf", [field])[0] | description
    return {"type": "object", "properties": fields, "required": ["type"]}
