"""report.html: a game, turn by turn, in one file that opens from disk."""

import os
import re
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TypeVar
from urllib.parse import unquote

from decision_ra.game.base import SLOTS, Slot, turn_count
from decision_ra.game.standing import Stats
from decision_ra.pages.loader import SiteFrame, write_page
from decision_ra.records.batch import GAMES_FOLDER
from decision_ra.records.batch_folder import find_batch
from decision_ra.records.config import ForkOrigin, RuntimeConfig, player_id
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import HIGHLIGHTS_NAMES, GameFolder
from decision_ra.records.names import describe_settings
from decision_ra.records.public import changed
from decision_ra.results.history import GameHistory, PublicGame
from decision_ra.results.moments import find_swings
from decision_ra.results.report_data import details, packed, packed_map, read_attempts, timeline
from decision_ra.results.summary import explain_ending
from decision_ra.results.unfinished import cap_for_turns, describe_unfinished
from decision_ra.system.text import dollars, shell_word

Seating = TypeVar("Seating", RuntimeConfig, ForkOrigin)

NOT_APPLICABLE = "\N{EN DASH}"
STAND_IN = "script:macro"

FORK_LEAD_TURNS = 3
"""A fork starts this long before its swing, since by then the armies are usually already on their way."""


@dataclass(frozen=True)
class PublishedReport:
    """A report's place in a site. Every address is relative to the report."""

    site: SiteFrame
    player_pages: Mapping[Slot, str]
    """A player that is left out gets no link."""
    download: str
    """The game as one zip file."""
    video: str | None = None
    thumbnail: str | None = None
    highlights: tuple[str, ...] = ()
    """The names of video files beside the report."""
    install: str | None = None
    """The command that installs decision-ra."""
    names: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """What the site calls a player instead, by the id and the name that it has in this game."""


def write_report(
    folder: GameFolder,
    *,
    path: Path | None = None,
    published: PublishedReport | None = None,
    is_running: bool = False,
) -> Path:
    names = published.names if published else None
    game = PublicGame(folder.path, _renamed(folder.read_config(), names) if names else None)
    turns = len(game.series["a"])
    path = path or folder.report
    if published:
        video, poster, highlights = published.video, published.thumbnail, published.highlights
    else:
        video = folder.video.name if game.result and folder.video.is_file() else None
        poster = folder.thumbnail.name if folder.thumbnail.is_file() else None
        highlights = tuple(file.name for file in folder.path.glob("highlights*.mp4"))
    attempts = read_attempts(game)
    overview = timeline(game, attempts)
    lines = chain([overview], details(game, attempts))
    write_page(
        path,
        "report",
        site=published.site if published else None,
        published=published,
        player_pages=published.player_pages if published else {},
        check=_check_commands(game, published) if published else None,
        config=game.config,
        settings={slot: describe_settings(player) for slot, player in game.config.players.items()},
        result=game.result,
        turns=turns,
        inherited=game.inherited,
        swings=[
            (
                swing,
                fork_command(game, max(swing.first_turn - FORK_LEAD_TURNS, game.config.first_turn)),
            )
            for swing in find_swings(game)
        ],
        timeline=overview,
        # A site pays for its size. In a game's folder the texts stay plain, so that they can be searched.
        packed=packed(lines) if published else None,
        lines=lines,
        map=packed_map(game),
        ending=explain_ending(game) if game.result else None,
        unfinished=None if game.result else describe_unfinished(game, is_running=is_running),
        totals=totals(game),
        video=video,
        poster=poster,
        highlights=_highlights_labels(game, highlights),
    )
    return path


def _renamed(game: Seating, names: Mapping[tuple[str, str], str]) -> Seating:
    players = {
        slot: changed(each, name=names.get((player_id(each), each.name), each.name))
        for slot, each in game.players.items()
    }
    origin = game.forked_from and _renamed(game.forked_from, names)
    return changed(game, players=players, forked_from=origin)


def _highlights_labels(game: PublicGame, names: Collection[str]) -> dict[str, str]:
    """By file name. Those that `render` names come first, and are described in words."""
    views: dict[str, str] = {slot: f", as {each.name} saw it" for slot, each in game.config.players.items()}
    labels = {
        name: "Highlights" + ("" if shape == "wide" else f", {shape}") + (views[view] if view else "")
        for (shape, view), name in HIGHLIGHTS_NAMES.items()
        if name in names
    }
    return labels | {name: name for name in sorted(names) if name not in labels}


def _check_commands(game: PublicGame, published: PublishedReport) -> dict[str, str | None]:
    """What a reader runs on the download."""
    archive = PurePosixPath(unquote(published.download))
    unpacked = _plain_name(archive.stem)
    middle = max((len(game.series["a"]) + 1) // 2, game.config.first_turn)
    fork, missing = fork_command(game, middle), _missing_players(game)
    if missing:
        fork = _fork_with_same_players(game, middle) + "".join(f" --{s} {STAND_IN}" for s in missing)
    return {
        "unpack": f"python3 -m zipfile -e {shlex.quote(archive.name)} {unpacked} && cd {unpacked}",
        "verify": f"decision-ra verify {shlex.quote(archive.name)}",
        "fork": fork,
        "stand_in": STAND_IN if missing else None,
    }


def _plain_name(name: str) -> str:
    """A folder from someone else can have any id, and a command must need no quoting in any shell."""
    return re.sub(r"[^A-Za-z0-9._-]+", "-", name)


def fork_command(game: PublicGame, turn: int, source: Path = Path()) -> str | None:
    """`source` is the game's folder, from where it is run. Two cpu sides would only repeat their game."""
    if _missing_players(game) or all(each.traits.in_engine for each in game.config.players.values()):
        return None
    return _fork_with_same_players(game, turn, source)


def _fork_with_same_players(game: PublicGame, turn: int, source: Path = Path()) -> str:
    config, cap = game.config, ""
    if (spent := sum(game.cost(slot).charged_usd for slot in SLOTS)) or config.is_paid:
        turn_usd = spent / max(len(game.new_turns("a")), 1)
        enough = cap_for_turns(turn_usd, turn_count(config.limits.max_ticks) - turn + 1)
        cap = f" --max-cost {config.limits.max_cost or enough:g}"
    # A batch's games/ is for its own games.
    beside = (
        "../../forks"
        if game.folder.path.resolve().parent.name == GAMES_FOLDER and _is_in_batch(game)
        else ".."
    )
    out = os.path.normpath(source / beside / f"{_plain_name(config.game_id)}-turn-{turn}")
    return f"run-match --from {shell_word(source)} --turn {turn} --out {shell_word(out)}{cap}"


def _is_in_batch(game: PublicGame) -> bool:
    """With a mark, the batch's list of games need not be read for each of them."""
    return bool(game.config.batch or find_batch(game.folder.path))


def _missing_players(game: PublicGame) -> list[Slot]:
    """Those that the folder cannot start again."""
    players = game.folder.stored.players
    return [
        s for s, each in players.items() if each.is_withheld or each.traits.connects or each.is_python_object
    ]


def totals(game: GameHistory) -> dict[str, dict[Slot, str]]:
    """The table's rows by their label. A row that applies to neither player is left out."""
    columns = {s: _game_totals(game, s) | _model_totals(game, s) | _inherited_totals(game, s) for s in SLOTS}
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    return {label: {slot: columns[slot].get(label, NOT_APPLICABLE) for slot in SLOTS} for label in labels}


def _game_totals(game: GameHistory, slot: Slot) -> dict[str, str]:
    stats = [snapshot.stats[slot] for snapshot in game.snapshots] or [Stats()]
    last, turns = stats[-1], game.new_turns(slot)
    figures = {
        "Score": last.score,
        "Assets": last.assets_value,
        "Value destroyed": last.value_destroyed,
        "Value lost": last.value_lost,
        "Peak army value": max(each.army_value for each in stats),
        "Income": last.earned,
        "Units killed": last.units_killed,
        "Buildings destroyed": last.buildings_killed,
    }
    commands = {
        "Commands": sum(turn.commands_sent for turn in turns),
        "Commands refused": sum(turn.commands_refused for turn in turns),
        "Failed turns": sum(turn.error is not None for turn in turns),
    }
    if any(commands.values()):
        figures |= commands
    if any(turn.waited for side in SLOTS for turn in game.new_turns(side)) and game.series[slot][0].was_asked:
        figures["Waited turns"] = sum(turn.waited for turn in turns)
    return {label: f"{figure:,}" for label, figure in figures.items()}


def _model_totals(game: GameHistory, slot: Slot) -> dict[str, str]:
    use = game.model_use(slot)
    if not use.calls:
        return {} if game.cost(slot).is_known else {"Cost": cost_text(game.cost(slot))}
    rows = {
        "Model calls": f"{use.calls:,}",
        "Tokens in / out": f"{use.prompt_tokens:,} / {use.completion_tokens:,}",
        "Latency p50 / p95": f"{use.latency_p50_s:.1f} s / {use.latency_p95_s:.1f} s",
        "Cost": cost_text(Cost.of(use)),
    }
    if use.unpriced_calls:
        rows |= {"Cost reported": dollars(use.cost_usd), "Calls without a price": f"{use.unpriced_calls:,}"}
    return rows


def _inherited_totals(game: GameHistory, slot: Slot) -> dict[str, str]:
    if not game.inherited:
        return {}
    turns, cost = game.config.first_turn - 1, game.inherited_cost(slot)
    return {"Inherited turns": f"{turns:,}", "Inherited cost": cost_text(cost)}
