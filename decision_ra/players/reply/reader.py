"""From a reply's text to an Answer that is safe to log."""

from contextlib import suppress
from typing import Any

import orjson

from decision_ra.players.reply.choice import Undecided, final_orders
from decision_ra.players.reply.limits import (
    MAX_COMMAND_LENGTH,
    MAX_COMMANDS,
    MAX_LOGGED_LENGTH,
    MAX_PROSE_LENGTH,
    MAX_REPLY_LENGTH,
    storable,
)
from decision_ra.players.reply.scan import Candidate, scan_reply
from decision_ra.records.log import Answer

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
        chosen = final_orders(scan, cut_off=cut_off)
    except Undecided as reason:
        return _failed(answer, str(reason), cut_off=cut_off or scan.ends_in_thinking)
    if chosen.orders.commands is not None:
        return _filled(answer, chosen, chosen.orders.commands)
    if chosen.ending == "cut":
        return _failed(answer, "it ends before its first whole command", cut_off=True)
    problem = "its JSON is not valid" if chosen.ending == "broken" else '"commands" is not a list of commands'
    return _failed(answer, problem, cut_off=cut_off)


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


def _filled(answer: Answer, chosen: Candidate, commands: tuple[Any, ...]) -> Answer:
    detail = None
    if len(commands) > MAX_COMMANDS:
        detail = f"Only the first {MAX_COMMANDS} of {len(commands)} commands were read."
    elif chosen.ending != "closed":
        detail = f"{_CUT_OFF} or left unclosed. Only what was complete was read."
    return answer.model_copy(
        update={
            "thoughts": _prose(chosen.orders.thoughts) or "",
            "notes": _prose(chosen.orders.notes),
            "commands": tuple(map(_command, commands[:MAX_COMMANDS])),
            "error_detail": detail,
        }
    )


def _prose(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return storable(value if isinstance(value, str) else orjson.dumps(value).decode(), MAX_PROSE_LENGTH)


def _command(value: Any) -> Any:
    """An outsize command becomes a remark, which is refused in its place; to shorten it would change it."""
    if len(orjson.dumps(value)) > MAX_COMMAND_LENGTH:
        return f"(a command of over {MAX_COMMAND_LENGTH} characters)"
    if isinstance(value, dict) and isinstance(value.get("type"), str):
        return value | {"type": value["type"].strip().lower()}
    return value
