"""A tournament that is continued after an upgrade, when new games cannot be rated with its own."""

from itertools import count
from pathlib import Path

from decision_ra.batch.planning import Planning
from decision_ra.errors import Refused
from decision_ra.events import Notice
from decision_ra.match.options import flag
from decision_ra.records.batch import BatchRecord, InstallVersion
from decision_ra.records.folder import GameFolder
from decision_ra.results.unfinished import LEAST_ROOM_USD, round_up
from decision_ra.system.text import shell_word
from decision_ra.tournament.schedule import Tournament


def require_same_rules(planning: Planning, earlier: BatchRecord, install: InstallVersion) -> None:
    version = max(earlier.install.interface_version, install.interface_version)
    try:
        earlier.install.model_copy(update={"interface_version": version}).require(install)
    except Refused as error:
        raise _refusal(error.message, planning, earlier, 0) from None


def require_one_season(planning: Planning, tournament: Tournament) -> None:
    """Games that cost nothing may still be played."""
    unplayed = [game for game in tournament.possible_games() if not game.progress.result]
    folders = (GameFolder(tournament.out / member.folder) for member in tournament.earlier.values())
    versions = (each.read_config().interface_at(1) for each in folders if unplayed and each.config.exists())
    now = tournament.record.install.interface_version
    if not (then := next((version for version in versions if version != now), None)):
        return
    text = f"This tournament began with interface version {then}, and new games would have version {now}"
    if all(player.traits.is_built_in for game in unplayed for player in game.players.values()):
        planning.emit(Notice(f"{text}. They are rated apart from the earlier ones.", is_warning=True))
    else:
        cause = f"{text}, so they could not be rated with its own."
        raise _refusal(cause, planning, tournament.record, tournament.spent_usd())


def _refusal(cause: str, planning: Planning, record: BatchRecord, spent_usd: float) -> Refused:
    options, match, out = planning.options, planning.options.match, planning.out
    names = (Path(f"{out if out.name.strip('.') else out.resolve()}-{number}") for number in count(2))
    given = {
        "anchor": options.anchor,
        "handicap": match.handicap and ",".join(map(str, match.handicap)),
        "roster": match.roster,
        "rounds": options.rounds,
        "max_cost": match.max_cost or record.limits.max_cost,
        "out": next(name for name in names if not name.exists()),
    }
    if not given["max_cost"] and (record.is_paid or options.players):
        given["max_cost"] = round_up(max(spent_usd, LEAST_ROOM_USD))
    words = [f"--like {shell_word(out)}", *(f"--player {shell_word(spec)}" for spec in options.players)]
    words += [f"{flag(name)} {shell_word(str(value))}" for name, value in given.items() if value]
    refusal = Refused(cause, hint="Continue it with the install that began it.")
    refusal.how_to_resume = f"Or play it anew, as another season: decision-ra tournament {' '.join(words)}"
    return refusal
