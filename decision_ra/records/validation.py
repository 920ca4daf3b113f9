"""validation_report.json: our checks, and the same verdict in the form that Jetty reads."""

from decision_ra.game.base import Frozen
from decision_ra.records import Record


class CheckReport(Frozen):
    name: str
    passed: bool
    message: str


class Validation(Record):
    passed: bool
    reason: str | None
    checks: dict[str, bool]
    skipped: tuple[str, ...]

    version: str = "1.0.0"
    run_date: str
    parameters: dict[str, str | int]
    stages: tuple[CheckReport, ...]
    results: dict[str, int]
    overall_passed: bool
    output_files: tuple[str, ...]
