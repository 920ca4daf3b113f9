"""A round robin: its games in their order, and its leaderboard."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from decision_ra.batch.games import Batch, BatchGame, Session
from decision_ra.events import Emit, Event, ignore
from decision_ra.game.base import Slot, turn_count
from decision_ra.game.setup import MAX_SEED
from decision_ra.ratings.rate import rate
from decision_ra.ratings.table import Ratings
from decision_ra.records.batch import GAMES_FOLDER, BatchRecord, TournamentPlan
from decision_ra.records.folder import GameFolder
from decision_ra.tournament.live_ratings import LiveRatings


@dataclass(frozen=True)
class TournamentRated(Event):
    ratings: Ratings


class Tournament(Batch):
    def __init__(self, record: BatchRecord, out: Path) -> None:
        super().__init__(record, out)
        assert isinstance(record.plan, TournamentPlan)
        self.plan = plan = record.plan
        keys = sorted(record.entered, key=record.labels.__getitem__)
        meetings = (
            [(key, plan.anchor) for key in keys if key != plan.anchor] if plan.anchor else [*_circle(keys)]
        )
        self.pairs = [
            [self._game(number, one, other), self._game(number, other, one)]
            for number in range(1, plan.rounds + 1)
            for one, other in meetings
        ]
        """With the sides swapped. Wherever play stops, all players have had about as many."""
        self._live = LiveRatings(self._rate)
        self.add(self.first_pairs())

    def first_pairs(self) -> list[list[BatchGame]]:
        return self.pairs

    def game_folders(self) -> list[Path]:
        """Of all that have begun."""
        begun = {self.out / member.folder for member in self.earlier.values()}
        return sorted(begun.union(game.folder.path for game in self.games if game.folder.path.is_dir()))

    async def prepare(self, session: Session) -> None:
        self._live.start()

    def game_finished(self) -> None:
        self._live.game_finished()

    async def conclude(self, session: Session) -> None:
        self._live.close()
        if any(game.progress.result for game in self.games):
            session.emit(TournamentRated(self._rate(session.emit)))

    def _rate(self, emit: Emit = ignore) -> Ratings:
        return rate(self.game_folders(), self.out, emit=emit)

    def _game(self, number: int, west: str, east: str) -> BatchGame:
        """Its id, seed, map and factions follow from its round and its players alone."""
        record, plan, cap = self.record, self.plan, self.record.limits.max_ticks
        game_id = f"r{number:02d}_{record.labels[west]}_vs_{record.labels[east]}"
        player_ids: dict[Slot, str] = {"a": west, "b": east}
        players = {slot: record.players[key] for slot, key in player_ids.items()}
        map_name, factions = map_and_factions(plan.maps, plan.factions, number)
        return BatchGame(
            game_id=game_id,
            folder=GameFolder(self.out / GAMES_FOLDER / game_id),
            players=players,
            player_ids=player_ids,
            turns=range(1, turn_count(cap) + 1),
            options={
                "seed": (plan.seed + number - 1) % (MAX_SEED + 1),
                "map": map_name,
                "factions": factions,
                "handicap": tuple(player.handicap for player in players.values()),
                "max_ticks": cap,
                "adjudicate": plan.adjudicate,
            },
        )


def map_and_factions(maps: Sequence[str], factions: Sequence[str], number: int) -> tuple[str, str]:
    """Of a round, from 1. The factions skip a step when both lists start over, so all combinations occur."""
    index = number - 1
    skipped = index // math.lcm(len(maps), len(factions)) % math.gcd(len(maps), len(factions))
    return maps[index % len(maps)], factions[(index + skipped) % len(factions)]


def _circle(keys: list[str]) -> Iterator[tuple[str, str]]:
    """The circle method: everyone plays once, or sits out, before anyone plays again."""
    seats: list[str | None] = [*keys] if len(keys) % 2 == 0 else [None, *keys]
    for _ in range(len(seats) - 1):
        for place in range(len(seats) // 2):
            one, other = seats[place], seats[-1 - place]
            if one is not None and other is not None:
                yield one, other
        seats.insert(1, seats.pop())
