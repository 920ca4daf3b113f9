"""Whether a game's files contradict each other. Nothing is played again, which is left to an audit."""

from collections import deque

from decision_ra.engines.lite.replay import read_header, read_records
from decision_ra.match.audit.findings import describe_differences
from decision_ra.match.audit.game import audit_records
from decision_ra.records.folder import REPLAY_NAMES, read_record
from decision_ra.records.sources import LOG_FILES
from decision_ra.records.validation import RESULT_CHECKS, Validation
from decision_ra.results.evidence import changed_files, checked_hashes, identity_differences
from decision_ra.results.history import GameHistory

SOURCE_FILES = LOG_FILES.union(REPLAY_NAMES.values()) - {"validation_report.json"}
"""Those that nothing can make again."""


def contradiction(game: GameHistory, hashes: dict[str, str]) -> str | None:
    """Raises for a damaged file. One that still has the hash with which it was checked is not read."""
    folder, config, result = game.folder, game.config, game.require_result()
    for difference in identity_differences(config, result):
        return difference
    evidence = read_record(folder.validation, Validation).evidence if folder.validation.is_file() else {}
    replay = folder.replay(config.engine.name)
    for name in changed_files(evidence, hashes):
        return f"{name} has changed since it was checked"
    for name in RESULT_CHECKS:
        if name in evidence and not evidence[name].passed:
            return f"its check {name} failed"
    unchecked = hashes.keys() - checked_hashes(evidence).keys()
    if replay.name in unchecked and config.engine.name == "lite":
        deque(read_records(replay), maxlen=0)
        if read_header(replay).setup != config.setup():
            return "the replay has another map, seed or player than runtime_config.json"
    if folder.decisions.name in unchecked:
        return describe_differences(audit_records(game).differences) or None
    if folder.journal.name in unchecked:
        deque(folder.read_journal(), maxlen=0)
    return None
