"""Each rated player's profile, beside the baseline's. However many games there are, few logs are read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from decision_ra.catalogue.entry import FinishedEntry
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen, Slot
from decision_ra.records.sources import LOG_FILES
from decision_ra.results.baseline import BASELINE_SPEC, Baseline
from decision_ra.results.history import GameHistory, read_game
from decision_ra.results.profile import Flaw, PlayFigures, PlayTotals, count_play, find_flaws

LOGS_PER_PLAYER = 6


class Profile(PlayFigures):
    refusals: dict[str, int]
    """The refused commands by cause, the most frequent first."""
    counted_games: int
    """The games behind the figures that need a log. Income and value are from all of them."""
    baseline: PlayFigures
    """In games as long as this player's."""
    flaws: list[Flaw]


class BaselineSource(Frozen):
    spec: str = BASELINE_SPEC
    source: Literal["pool", "measured"]
    """Its games among those rated, or those that come with decision-ra."""
    games: int
    """A game against itself counts twice."""
    same_conditions: bool
    """Whether it played with the pool's rules and interface version."""


def choose_baseline(games: Sequence[FinishedEntry]) -> tuple[Baseline, BaselineSource]:
    pool = games[0].pool
    seats = [
        (game, slot)
        for game in games
        for slot, each in game.config.players.items()
        if each.script == "macro" and not (each.handicap or game.rung)
    ]
    logs = [(history, slot) for _, slot, history in _some_logs(seats)]
    baseline = Baseline.of(logs) if logs else Baseline.measured(pool.engine)
    same = baseline.engine.plays_like(games[0].config.engine)
    same &= baseline.interface_version == pool.interface_version
    source = BaselineSource(source="pool" if logs else "measured", games=baseline.games, same_conditions=same)
    return baseline, source


def build_profile(seats: Sequence[tuple[FinishedEntry, Slot]], baseline: Baseline) -> Profile:
    uncounted = [(game, slot) for game, slot in seats if game.sides[slot].play is None]
    read = {game.path: count_play(history.series[slot]) for game, slot, history in _some_logs(uncounted)}
    totals, refusals = [], Counter[str]()
    for game, slot in seats:
        play = game.sides[slot].play or read.get(game.path)
        totals.append(PlayTotals.of(game.result.end_tick, game.sides[slot].stats, play))
        if play:
            refusals.update(play.refusals)
    own, expected = PlayTotals.add(totals), baseline.over(game.result.end_tick for game, _ in seats)
    return Profile(
        **dict(PlayFigures.of(own)),
        refusals=dict(sorted(refusals.items(), key=lambda item: (-item[1], item[0]))),
        counted_games=int(own.counted_games),
        baseline=PlayFigures.of(expected),
        flaws=find_flaws(own, expected),
    )


def _some_logs(
    seats: Iterable[tuple[FinishedEntry, Slot]],
) -> Iterator[tuple[FinishedEntry, Slot, GameHistory]]:
    """The final state hash picks them, so that the choice depends on neither names nor results."""
    for game, slot in sorted(seats, key=lambda seat: seat[0].result.state_hash)[:LOGS_PER_PLAYER]:
        with suppress(Refused), game.source.open(LOG_FILES) as folder:
            history = read_game(folder)
            if history.result and history.series[slot]:  # Both are read while the folder exists.
                yield game, slot, history
