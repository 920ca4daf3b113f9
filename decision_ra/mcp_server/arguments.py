"""Taking out of a tool call what its model did not mean."""

import difflib
from typing import Any

from decision_ra.commander.command import fold
from decision_ra.errors import Refused
from decision_ra.system.text import one_line

_ADDED_BY_CLIENTS = (
    "wait_for_previous",  # Gemini CLI
    "task_progress",  # Cline
    *("toolCallId", "tool", "sessionId", "action", "chatInput"),  # n8n
)
_MISSPELT = 0.75


class ArgumentFilter:
    """An unknown argument is refused, since ignoring `difficulty` would start the wrong game.

    One that comes again in the next call is the client's, which the model cannot leave out.
    """

    def __init__(self, schemas: dict[str, dict[str, Any]]) -> None:
        self._schemas = schemas
        self._ignored = set(_ADDED_BY_CLIENTS)
        self._just_refused: set[str] = set()

    def meant(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        known, required = self._schemas[tool]["properties"], self._schemas[tool].get("required", ())
        given = {
            name: value
            for name, value in arguments.items()
            if not (_is_blank(value) or (value in ([], {}) and name not in required))
        }
        self._ignored |= self._just_refused & given.keys()
        unknown = [name for name in given if name not in known and name not in self._ignored]
        near = {name: difflib.get_close_matches(fold(name), known, 1, _MISSPELT) for name in unknown}
        self._just_refused = {name for name in unknown if not near[name]}
        if not unknown:
            return {name: value for name, value in given.items() if name in known}
        name = next((name for name in unknown if near[name]), unknown[0])
        advice = f"Did you mean `{near[name][0]}`?" if near[name] else "If you send it again, it is ignored."
        raise Refused(
            f"{tool} has no argument {one_line(name, 40)!r}, so nothing was done.",
            hint=f"It takes {', '.join(known)}. {advice}",
        )


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
