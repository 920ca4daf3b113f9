"""From a reply's text to an Answer that is safe to log."""

from contextlib import suppress
from typing import Any

import orjson

from decision_ra.players.reply.candidates import NoOrders, only_orders, scan_reply
from decision_ra.players.reply.orders import Orders, command_in
from decision_ra.records.log import Answer
from decision_ra.system.secrets import redact
from decision_ra.system.text import well_formed

MAX_REPLY_LENGTH = 1_000_000  # A longer reply is not read.
MAX_LOGGED_LENGTH = 100_000  # This applies to a reply and to its reasoning.
MAX_PROSE_LENGTH = 20_000  # This applies to thoughts and to notes.
MAX_COMMAND_LENGTH = 5_000
MAX_COMMANDS_READ = 200

_CUT_OFF = "The reply was cut off"


def read_reply(text: str, *, cut_off: bool = False) -> Answer:
    """Never raises. `cut_off` says that the writer is known to have hit its token limit.

    With `error` set nothing may run. An `error_detail` alone says that a part of the reply was left out.
    """
    text = storable(text)
    answer = Answer(reply=storable(text, MAX_LOGGED_LENGTH))
    if len(text) > MAX_REPLY_LENGTH:
        return _failed(answer, f"it is over {MAX_REPLY_LENGTH:,} characters long", cut_off=cut_off)
    if not text.strip():
        return _failed(answer, "it is empty", cut_off=cut_off)
    scan = scan_reply(_unquoted(text))
    thinking = "\n".join(scan.thinking).strip()
    answer = answer.model_copy(update={"reasoning": storable(thinking, MAX_LOGGED_LENGTH) or None})
    try:
        orders = only_orders(scan, cut_off=cut_off)
    except NoOrders as reason:
        return _failed(answer, str(reason), cut_off=cut_off or scan.ends_in_thinking)
    if orders.commands is not None:
        return _filled(answer, orders, orders.commands)
    if orders.ending == "cut":
        return _failed(answer, "it ends before its first whole command", cut_off=True)
    problem = "its JSON is not valid" if orders.ending == "broken" else '"commands" is not a list of commands'
    return _failed(answer, problem, cut_off=cut_off)


def up_to_end_of_turn(text: str) -> str:
    """A server that misses the end of the turn lets the model invent further ones, which are not played."""
    return text[: scan_reply(text).end]


def storable(text: str, limit: int | None = None) -> str:
    """Make text well-formed and free of API keys. Past `limit` characters, the middle is left out."""
    text = redact(well_formed(text))
    if limit is None or len(text) <= limit:
        return text
    gap = f" [… of {len(text):,} characters …] "
    half = (limit - len(gap)) // 2
    return text[:half] + gap + text[-half:]


def _unquoted(text: str) -> str:
    """The whole reply may be one JSON string."""
    if text.lstrip().startswith('"'):
        with suppress(orjson.JSONDecodeError):
            return storable(orjson.loads(text))
    return text


def _failed(answer: Answer, reason: str, *, cut_off: bool) -> Answer:
    what = _CUT_OFF if cut_off else "The reply could not be read"
    error = "truncated" if cut_off else "unreadable"
    return answer.model_copy(update={"error": error, "error_detail": f"{what}: {reason}."})


def _filled(answer: Answer, orders: Orders, commands: tuple[Any, ...]) -> Answer:
    detail = None
    if len(commands) > MAX_COMMANDS_READ:
        detail = f"Only the first {MAX_COMMANDS_READ} of {len(commands)} commands were read."
    elif orders.ending != "closed":
        detail = f"{_CUT_OFF} or left unclosed. Only what was complete was read."
    return answer.model_copy(
        update={
            "thoughts": _prose(orders.thoughts) or "",
            "notes": _prose(orders.notes),
            "commands": tuple(map(read_command, commands[:MAX_COMMANDS_READ])),
            "error_detail": detail,
        }
    )


def _prose(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return storable(value if isinstance(value, str) else orjson.dumps(value).decode(), MAX_PROSE_LENGTH)


def read_command(value: Any) -> Any:
    """An item of the list as it is logged. Reading that again does not change it."""
    # Shortening an oversized command would change it, so a note takes its place and is refused.
    if len(orjson.dumps(value)) > MAX_COMMAND_LENGTH:
        return f"(a command of over {MAX_COMMAND_LENGTH} characters)"
    if isinstance(value, str) and (command := command_in(value)):
        return read_command(command)
    if isinstance(value, dict) and isinstance(value.get("type"), str):
        return value | {"type": value["type"].strip().lower()}
    return value
