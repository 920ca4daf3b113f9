"""The audit of one game: its log is played again, and everything else is compared with that."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.errors import ArenaError, Refused
from decision_ra.game.adjudication import RULES
from decision_ra.game.base import SLOTS
from decision_ra.match.audit import records
from decision_ra.match.audit.findings import Audit, field_differences
from decision_ra.match.game import BaseGame, Diverged
from decision_ra.match.plan import check_same_rules, require_same_install
from decision_ra.match.verify import replay_differences
from decision_ra.records.config import RuntimeConfig
from decision_ra.results.evidence import identity_differences
from decision_ra.results.history import GameHistory, read_game
from decision_ra.system.text import digest
from decision_ra.version import VERSION


def audit_game(path: Path, *, with_metrics: bool = True) -> Audit:
    """A part that cannot be checked does not stop the others, since they may still find a difference."""
    audit = Audit(path)
    with _noting_refusal(audit):
        game = read_game(path)
        audit.result = game.require_result()
        audit.differences += identity_differences(game.config, audit.result)
        audit.checked.append("the game's id, map, seed and players")
        with _noting_refusal(audit):
            _require_log(game)
            with _noting_refusal(audit):
                _play_log(game, audit)
            _check_records(game, audit, with_metrics=with_metrics)
        audit.differences += replay_differences(game.folder)
        audit.checked.append("the replay")
    return audit


def audit_records(game: GameHistory, *, play_log: bool = False) -> Audit:
    """All but the replay and the metrics. Only `play_log` needs the engine."""
    audit = Audit(game.folder.path, game.result)
    if play_log:
        with _noting_refusal(audit):
            _play_log(game, audit)
    _check_records(game, audit, with_metrics=False)
    return audit


def _check_records(game: GameHistory, audit: Audit, *, with_metrics: bool) -> None:
    records.check_replies(game, audit)
    records.check_inherited(game, audit)
    journal_is_whole = records.check_journal(game, audit)
    if game.result:
        records.check_totals(game, audit, journal_is_whole=journal_is_whole)
        if with_metrics:
            records.check_metrics(game, audit)


@contextmanager
def _noting_refusal(audit: Audit) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        audit.refusal = audit.refusal or Refused(error.message, hint=error.hint)
    except OSError as error:
        problem = f"{error.filename or audit.path} cannot be read ({error.strerror})."
        audit.refusal = audit.refusal or Refused(problem, hint="Fix that, and run the command again.")


def _require_log(game: GameHistory) -> None:
    if not game.folder.decisions.is_file():
        raise Refused(
            f"{game.folder.decisions} is missing, so the game cannot be played again.",
            hint="Restore it from a copy of the folder.",
        )
    if game.config.interface_version > INTERFACE_VERSION:
        require_same_install("interface version", game.config.interface_version, INTERFACE_VERSION)


def _play_log(history: GameHistory, audit: Audit) -> None:
    config = history.config
    backend = load_backend(config.engine.name)
    check_same_rules(config, backend)
    installed_map = next(each for each in backend.maps() if each.name == config.map.name)
    audit.differences += field_differences(
        "runtime_config.json",
        {"map": config.map.model_dump(), "lobby": config.engine.lobby},
        "the engine",
        {"map": installed_map.model_dump(), "lobby": backend.info().lobby},
    )
    with BaseGame.from_config(config, backend) as game:
        _check_prompts(game, audit)
        try:
            for turn, group in groupby(history.folder.read_decisions(), key=lambda row: row.turn):
                rows = list(group)
                if sorted(row.slot for row in rows) != list(SLOTS):
                    raise Diverged(f"At turn {turn} the log does not have one row for each player.")
                game.replay({row.slot: row for row in rows})
        except Diverged as error:
            audit.differences.append(error.message[0].lower() + error.message[1:].rstrip("."))
            return
        if history.result:
            _check_ending(game, history, audit)
    _check_adjudication_rule(config, audit)
    audit.checked.append(f"{game.turn} turns played again from the log, with each state hash and the verdict")
    versions = {config.interface_at(turn) for turn in range(1, game.turn + 1)}
    if game.intros and INTERFACE_VERSION in versions:
        audit.checked.append("the briefings and the commands' results")
    for version in sorted(versions - {INTERFACE_VERSION}) if game.intros else ():
        audit.skip(f"the prompts, briefings, results' wording and waits of interface version {version}")


def _check_prompts(game: BaseGame, audit: Audit) -> None:
    is_present = game.config.interface_version == INTERFACE_VERSION
    for slot, intro in game.intros.items():
        player = game.config.players[slot]
        if player.system_prompt is None or digest(player.system_prompt) != player.system_prompt_hash:
            audit.differences.append(f"player {slot}'s system prompt does not match its hash")
        elif is_present and player.system_prompt != intro.system_prompt:
            audit.differences.append(f"player {slot}'s system prompt is not the one that this game gives")
    if game.intros and is_present:
        audit.checked.append("the system prompts")


def _check_adjudication_rule(config: RuntimeConfig, audit: Audit) -> None:
    """A rule made up afterwards could end the game at any moment that suits one side."""
    if config.adjudication in (None, *RULES):
        return
    if config.version != VERSION:
        raise Refused(
            "The game has a rule for adjudication that this release does not know.",
            hint="Upgrade decision-ra. If no release knows it, do not trust the result.",
        )
    audit.differences.append("the rule for adjudication in runtime_config.json is not that of any release")


def _check_ending(game: BaseGame, history: GameHistory, audit: Audit) -> None:
    if game.verdict is None:
        audit.differences.append(f"the log stops before turn {game.turn}, when the game has not ended")
        return
    played = game.verdict.model_dump() | {
        "end_tick": game.tick,
        "state_hash": game.state_hash,
        "players": {slot: {"stats": game.stats[slot].model_dump()} for slot in SLOTS},
    }
    result = history.require_result()
    recorded = result.model_dump(include=set(played)) | {
        "players": {slot: result.players[slot].model_dump(include={"stats"}) for slot in SLOTS}
    }
    audit.differences += field_differences("result.json", recorded, "playing the log", played)
