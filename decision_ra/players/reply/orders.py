"""Which JSON values are a player's orders."""

from dataclasses import dataclass, replace
from typing import Any

from decision_ra.players.reply.lenient import Ending, Parsed, parse_at
from decision_ra.system.text import one_line

SEVERAL_SETS = "it holds two different sets of commands. Write only the set to carry out, and quote no other"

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
    problem: str | None = None
    """Why nothing in the reply may run."""
    aside: bool = False
    """Whether these are only thoughts or notes, and so no set of commands."""
    lone: bool = False
    """Whether the commands are outside any list."""
    ending: Ending = "closed"


def orders_in(value: Any, parsed: Parsed, wrappers: int = 0) -> Orders | None:
    """None when the value is something else, such as a pair of coordinates in a sentence."""
    orders = _from_value(value, parsed, wrappers)
    if orders and parsed.repeated_key is not None:
        key = one_line(parsed.repeated_key, 30)
        problem = (
            f'the key "{key}" is given twice in one object. Give it once, and each command its own braces'
        )
        return replace(orders, problem=problem)
    return orders


def _from_value(value: Any, parsed: Parsed, wrappers: int) -> Orders | None:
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
        return Orders(_commands(value, parsed))
    return None


def is_command(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value and not _command_key(value) and not _wrapper_key(value)


def command_in(text: str) -> dict[str, Any] | None:
    """The command that the text spells as JSON, if it holds one whole command and nothing else."""
    inner = _parse_string(text)
    if inner is None or inner.ending != "closed" or inner.guessed or inner.repeated_key is not None:
        return None
    return inner.value if inner.end == len(text.strip()) and is_command(inner.value) else None


def _from_object(fields: dict[str, Any], parsed: Parsed, wrappers: int) -> Orders | None:
    thoughts, notes = (
        next((fields[key] for key in keys if key in fields and parsed.is_whole(fields[key])), None)
        for keys in (("thoughts", "thought", "reasoning"), ("notes", "note"))
    )
    if key := _command_key(fields):
        written = fields[key]
        others = (fields[other] for other in _COMMAND_KEYS if fields.get(other, written) != written)
        problem = SEVERAL_SETS if any(map(_holds_commands, others)) else None
        return Orders(_commands(written, parsed), thoughts, notes, problem)
    if is_command(fields):
        if "properties" in fields:  # The model repeated the schema.
            return None
        return Orders(_commands(fields, parsed), thoughts, notes)
    if (key := _wrapper_key(fields)) and (held := orders_in(fields[key], parsed, wrappers + 1)):
        return replace(held, thoughts=held.thoughts or thoughts, notes=held.notes or notes)
    if "thoughts" in fields or "notes" in fields:
        # Any other key may hold orders in an unknown form, so the model may not have meant to pass.
        unknown = [fields[key] for key in fields.keys() - {"thoughts", "notes"}]
        aside = parsed.is_whole(fields) and not any(map(_holds_commands, unknown))
        return Orders(() if aside and not unknown else None, thoughts, notes, aside=aside)
    return None


def _holds_commands(value: Any) -> bool:
    return any(
        is_command(item) or _command_key(item) for item in (value if isinstance(value, list) else [value])
    )


def _commands(value: Any, parsed: Parsed) -> tuple[Any, ...] | None:
    if value is None:
        return ()
    if isinstance(value, str):
        inner = _parse_string(value)
        is_sound = inner and inner.ending == "closed" and inner.repeated_key is None
        return _commands(inner.value, inner) if inner and is_sound else None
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
