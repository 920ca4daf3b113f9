"""validation_report.json: our checks, and the same verdict in the form that Jetty reads."""

from typing import Any

from pydantic import model_validator

from decision_ra.game.base import Frozen
from decision_ra.records import Record

RESULT_CHECKS = ("log_complete", "replay_in_sync")
"""The checks that can contradict a result."""


class CheckReport(Frozen):
    name: str
    passed: bool
    message: str


class Evidence(Frozen):
    """How a check went the last time that it could be made."""

    passed: bool
    sha256: dict[str, str] = {}
    """Of the files that it read, by name."""


class Validation(Record):
    passed: bool
    reason: str | None
    checks: dict[str, bool]
    skipped: tuple[str, ...]
    evidence: dict[str, Evidence]
    """By check. An entry outlasts its files, so deleting a replay does not hide what it showed."""

    version: str = "1.0.0"
    run_date: str
    parameters: dict[str, str | int]
    stages: tuple[CheckReport, ...]
    results: dict[str, int]
    overall_passed: bool
    output_files: tuple[str, ...]

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, fields: Any) -> Any:
        """A report without evidence has no hashes, and also failed the checks that it never reached."""
        if isinstance(fields, dict) and fields.get("evidence") is None:
            checks = fields.get("checks")
            reached = checks if isinstance(checks, dict) and checks.get("replay_saved") else {}
            return fields | {"evidence": {n: {"passed": reached[n]} for n in RESULT_CHECKS if n in reached}}
        return fields
