"""What an audit found."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from decision_ra.errors import Refused
from decision_ra.records.result import Result

AuditOutcome = Literal["verified", "differs", "unknown"]

_MOST_SHOWN = 3


@dataclass
class Audit:
    path: Path
    result: Result | None = None
    differences: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Each of these three holds phrases, without a capital or a full stop."""
    refusal: Refused | None = None
    """Why the audit could not be completed."""

    @property
    def outcome(self) -> AuditOutcome:
        return "differs" if self.differences else "unknown" if self.refusal else "verified"

    def skip(self, what: str) -> None:
        if what not in self.unchecked:
            self.unchecked.append(what)


def describe_differences(differences: list[str]) -> str:
    more = len(differences) - _MOST_SHOWN
    return "; ".join(differences[:_MOST_SHOWN]) + (f"; and {more} more" if more > 0 else "")


def field_differences(
    file: str, recorded: object, source: str, expected: object, at: str = ""
) -> Iterator[str]:
    """Where two JSON values differ. `at` is the path to them."""
    if isinstance(recorded, list) and isinstance(expected, list):
        if len(recorded) != len(expected):
            yield f"{at} has {len(recorded)} entries in {file}, but {source} gives {len(expected)}"
            return
        recorded, expected = dict(enumerate(recorded)), dict(enumerate(expected))
    if isinstance(recorded, dict) and isinstance(expected, dict) and recorded.keys() == expected.keys():
        for key, value in recorded.items():
            yield from field_differences(file, value, source, expected[key], f"{at}.{key}".lstrip("."))
    elif recorded != expected:
        yield f"{at} is {recorded!r:.80} in {file}, but {source} gives {expected!r:.80}"
