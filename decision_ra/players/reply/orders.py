"""Which JSON values are a player's orders."""

from dataclasses import dataclass, replace
from typing import Any

from decision_ra.players.reply.lenient import Parsed, parse_at

_COMMAND_KEYS = ("commands", "orders", "actions")
_WRAPPER_KEYS = (
    *("final", "final_answer", "answer", "response", "reply", "result", "output", "json", "content"),
    *("function", "arguments", "parameters", "input"),
)
_MAX_WRAPPERS = 4


@dataclass(frozen=True)
class Orders:
    commands: tuple[Any, ...] | None
    """Only those that were written to their end. None when they cannot be read."""
    thoughts: Any = None
    notes: Any = None
    labelled: bool = True
    """Whether the reply calls these its commands. A bare list or one bare command does not."""


def orders_in(value: Any, parsed: Parsed, wrappers: int = 0) -> Orders | None:
    """None when the value is something else, such as a pair of coordinates in a sentence."""
    if wrappers > _MAX_WRAPPERS:
        return None
    if isinstance(value, str):
        inner = _parse_string(value)
        return orders_in(inner.value, inner, wrappers + 1) if inner else None
    if isinstance(value, dict):
        return _from_object(value, parsed, wrappers)
    if not isinstance(value, list) or not value:
        return None
    if len(value) == 1 and not is_command(value[0]):
        return orders_in(value[0], parsed, wrappers + 1)
    if any(is_command(item) or _command_key(item) for item in value):
        return Orders(_commands(value, parsed), labelled=False)
    return None


def is_command(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value and not _command_key(value) and not _wrapper_key(value)


def _from_object(fields: dict[str, Any], parsed: Parsed, wrappers: int) -> Orders | None:
    thoughts, notes = (
        next((fields[key] for key in keys if key in fields and parsed.is_whole(fields[key])), None)
        for keys in (("thoughts", "thought", "reasoning"), ("notes", "note"))
    )
    if key := _command_key(fields):
        return Orders(_commands(fields[key], parsed), thoughts, notes)
    if is_command(fields):
        if "properties" in fields:  # The model repeated the schema.
            return None
        return Orders(_commands(fields, parsed), thoughts, notes, labelled=False)
    if (key := _wrapper_key(fields)) and (inner := orders_in(fields[key], parsed, wrappers + 1)):
        return replace(inner, thoughts=inner.thoughts or thoughts, notes=inner.notes or notes)
    if "thoughts" in fields or "notes" in fields:
        # Any other key may hold orders in an unknown form, so the model may not have meant to pass.
        is_pass = fields.keys() <= {"thoughts", "notes"} and parsed.is_whole(fields)
        return Orders(() if is_pass else None, thoughts, notes, labelled=parsed.ending != "closed")
    return None


def _commands(value: Any, parsed: Parsed) -> tuple[Any, ...] | None:
    if value is None:
        return ()
    if isinstance(value, str):
        inner = _parse_string(value)
        return _commands(inner.value, inner) if inner and inner.ending == "closed" else None
    items = [value] if is_command(value) else value
    # A reply among the commands means that the writer broke off and began again.
    if not isinstance(items, list) or any(_command_key(item) for item in items):
        return None
    if parsed.is_whole(value):
        return tuple(items)
    finished = tuple(item for item in items if isinstance(item, dict) and parsed.is_whole(item))
    return finished if finished and parsed.ending == "cut" else None


def _command_key(value: Any) -> str | None:
    return next((key for key in _COMMAND_KEYS if key in value), None) if isinstance(value, dict) else None


def _wrapper_key(fields: dict[str, Any]) -> str | None:
    return next((key for key in _WRAPPER_KEYS if key in fields), None)


def _parse_string(text: str) -> Parsed | None:
    """JSON that was encoded twice."""
    text = text.strip()
    return parse_at(text, 0) if text.startswith(("{", "[")) else None
