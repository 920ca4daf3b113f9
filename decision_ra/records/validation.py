"""validation_report.json: our checks, and the same verdict in the form that Jetty reads."""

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
    evidence: dict[str, Evidence] | None = None
    """By check. An entry outlasts its files, so deleting a replay does not hide what it showed."""

    version: str = "1.0.0"
    run_date: str
    parameters: dict[str, str | int]
    stages: tuple[CheckReport, ...]
    results: dict[str, int]
    overall_passed: bool
    output_files: tuple[str, ...]

    def known_evidence(self) -> dict[str, Evidence]:
        """Version 0.1.0 wrote no hashes, and also failed the checks that it never reached."""
        if self.evidence is not None:
            return self.evidence
        if not self.checks.get("replay_saved"):
            return {}
        return {name: Evidence(passed=self.checks[name]) for name in RESULT_CHECKS if name in self.checks}
