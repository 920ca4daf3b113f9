"""What a reply may hold: its limits, the command types and its JSON schema."""

from typing import Any, get_args

from decision_ra.game.order import Stance
from decision_ra.records.log import Answer

# docs/reference/commands.md lists these limits.
MAX_COMMANDS = 40
MAX_TRAIN_COUNT = 20
MAX_BUILD_COUNT = 5
MAX_QUEUE_LENGTH = 50
MAX_SELECTORS = 200
MAX_GROUPS = 12
MAX_GROUP_NAME = 20
MAX_WAIT = 8
MAX_NOTES = 1000
MAX_MESSAGE = 300
MAX_CELLS_OFF_MAP = 10
"""A place this far outside the map is moved to its edge; one further out is refused."""


STANCES: tuple[Stance, ...] = get_args(Stance)

BUILD_RULE = "sites lie within 16 cells of a construction yard and 2 of a building, not counting defences"

COMMAND_FORMS: dict[str, str] = {
    "deploy": "units, [x, y]: an MCV becomes a construction yard, here or near x, y",
    "build": f"item, [count], [x, y]: queue a building; {BUILD_RULE}",
    "train": "item, [count], [repeat]: queue units",
    "cancel": "item, [count]: end its repeat, and unqueue and refund the last `count` (default: all)",
    "move": "units, x, y, [queued], [together], [retreat_below]: go there without stopping to fight",
    "attack_move": "units, x, y, [queued], [together], [retreat_below]: go there, fighting on the way",
    "attack": "units, target, [queued], [retreat_below]: attack an enemy in sight or a known building",
    "stop": "units: drop their orders",
    "guard": "units, target: follow and protect a unit or building of yours",
    "stance": f"units, stance: one of {', '.join(STANCES)}",
    "group": "name, units: name these units for later; no units disbands it",
    "harvest": "units, [x, y]: send harvesters to the nearest ore",
    "capture": "units, target: an engineer takes over an enemy or neutral building",
    "enter": "units, target: board your transport, visit your depot, or infiltrate an enemy building",
    "unload": "units: empty transports",
    "sell": "units: sell buildings for up to half their cost",
    "repair": "[units], [on]: repair buildings (default: all damaged) for credits; vehicles go to a depot",
    "rally": (
        "[units], x, y or name: new units gather there, or join that group and follow its order "
        "(default: all barracks and factories, future ones too)"
    ),
    "power_down": "units, [on]: switch buildings off to save power; on=false undoes it",
    "support_power": "item, [x, y], [units]: use a charged support power",
    "wait": f"count: skip up to {MAX_WAIT} turns; contact, a loss, an alert, idle troops or queues wake you",
    "surrender": "give up; only in a reply that is pure JSON",
}
COMMAND_TYPES: tuple[str, ...] = tuple(COMMAND_FORMS)


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _nullable(kind: dict[str, Any]) -> dict[str, Any]:
    """Gemini accepts a union only of one type and null."""
    return {"anyOf": [kind, {"type": "null"}]}


_TEXT = {"type": "string"}
_NUMBER = {"type": "integer"}
_FLAG = {"type": "boolean"}

# One flat shape for every command: a union of 22 shapes would strain the providers' limits.
_COMMAND = _object(
    {
        "type": {"type": "string", "enum": list(COMMAND_TYPES)},
        "units": {"type": "array", "items": _TEXT},
        "item": _nullable(_TEXT),
        "count": _nullable(_NUMBER),
        "x": _nullable(_NUMBER),
        "y": _nullable(_NUMBER),
        "target": _nullable(_TEXT),
        "name": _nullable(_TEXT),
        "stance": _nullable({"type": "string", "enum": list(STANCES)}),
        "on": _nullable(_FLAG),
        "queued": _nullable(_FLAG),
        "repeat": _nullable(_FLAG),
        "together": _nullable(_FLAG),
        "retreat_below": _nullable(_NUMBER),
    }
)

COMMAND_FIELDS: tuple[str, ...] = tuple(_COMMAND["properties"])

RESPONSE_SCHEMA: dict[str, Any] = _object(
    {"thoughts": _TEXT, "notes": _nullable(_TEXT), "commands": {"type": "array", "items": _COMMAND}}
)


def in_schema_form(answer: Answer) -> dict[str, Any]:
    """The reply of a script or of the human seat, as a server that enforces the schema would let it be."""

    def full(command: object) -> object:
        if not isinstance(command, dict):
            return command
        units, target = command.get("units", []), command.get("target")
        texts = {
            "units": list(map(str, units if isinstance(units, list | tuple) else [units])),
            "target": None if target is None else str(target),
        }
        return dict.fromkeys(COMMAND_FIELDS) | command | texts

    return {"thoughts": answer.thoughts, "notes": answer.notes, "commands": list(map(full, answer.commands))}
