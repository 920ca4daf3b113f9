"""A tournament's games: their order, and the standings so far."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from decision_ra.batch.games import Batch, BatchGame
from decision_ra.game.base import Slot, turn_count
from decision_ra.game.setup import MAX_SEED
from decision_ra.records.folder import GameFolder
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.tournament.config import GAMES_FOLDER, TournamentConfig, games_on_disk


@dataclass(frozen=True)
class Pairing:
    """Its id, seed and map follow from its round and its players alone."""

    game_id: str
    round: int
    seed: int
    map: str
    player_ids: dict[Slot, str]


def schedule(config: TournamentConfig) -> list[tuple[Pairing, Pairing]]:
    """Pairs of games with the sides swapped. Wherever play stops, all players have had about as many."""
    keys = sorted(config.players, key=config.labels.__getitem__)
    meetings = (
        [(key, config.anchor) for key in keys if key != config.anchor] if config.anchor else [*_circle(keys)]
    )
    return [
        (_pairing(config, number, one, other), _pairing(config, number, other, one))
        for number in range(1, config.rounds + 1)
        for one, other in meetings
    ]


def _circle(keys: list[str]) -> Iterator[tuple[str, str]]:
    """The circle method: everyone plays once, or sits out, before anyone plays again."""
    seats: list[str | None] = [*keys] if len(keys) % 2 == 0 else [None, *keys]
    for _ in range(len(seats) - 1):
        for place in range(len(seats) // 2):
            one, other = seats[place], seats[-1 - place]
            if one is not None and other is not None:
                yield one, other
        seats.insert(1, seats.pop())


def _pairing(config: TournamentConfig, number: int, west: str, east: str) -> Pairing:
    maps = config.setup.maps
    return Pairing(
        game_id=f"r{number:02d}_{config.labels[west]}_vs_{config.labels[east]}",
        round=number,
        seed=(config.seed + number - 1) % (MAX_SEED + 1),
        map=maps[(number - 1) % len(maps)],
        player_ids={"a": west, "b": east},
    )


@dataclass(eq=False, kw_only=True)
class TournamentGame(BatchGame):
    pairing: Pairing


@dataclass
class PlayerTally:
    name: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    cost_usd: float | None = 0
    """None for a player who pays for itself."""

    @property
    def share_of_points(self) -> float | None:
        games = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / games if games else None


class TournamentState(Batch[TournamentGame]):
    def __init__(self, config: TournamentConfig, out: Path | None) -> None:
        self.config = config
        # A dry run may have no folder, and must then find no games.
        games = (out or Path(os.devnull)) / GAMES_FOLDER
        self.pairs = [[self._game(pairing, games) for pairing in pair] for pair in schedule(config)]
        scheduled = {game.game_id for pair in self.pairs for game in pair}
        others = [path for path in games_on_disk(out) if path.name not in scheduled] if out else []
        super().__init__(
            self.pairs,
            config.setup.install,
            config.limits,
            video=config.video,
            key_variables=config.key_variables,
            max_calls=config.max_calls,
            spent_elsewhere_usd=sum(read_progress(path).total_charged_usd for path in others),
        )

    def _game(self, pairing: Pairing, games: Path) -> TournamentGame:
        config, cap = self.config, self.config.limits.max_ticks
        return TournamentGame(
            pairing=pairing,
            game_id=pairing.game_id,
            folder=GameFolder(games / pairing.game_id),
            players={slot: config.players[key] for slot, key in pairing.player_ids.items()},
            player_ids=pairing.player_ids,
            turns=range(1, turn_count(cap) + 1),
            options={
                "seed": pairing.seed,
                "map": pairing.map,
                "factions": config.setup.factions,
                "max_ticks": cap,
                "adjudicate": config.adjudicate,
            },
        )

    def standings(self) -> list[PlayerTally]:
        names = {key: player.name for key, player in self.config.players.items()}
        unknown = {key for key, player in self.config.players.items() if player.pays_for_itself}
        return tally(names, ((game.player_ids, game.progress) for game in self.games), unknown)


def tally(
    names: dict[str, str], games: Iterable[tuple[dict[Slot, str], GameProgress]], unknown: Container[str]
) -> list[PlayerTally]:
    """The standings, best first, from each game's player ids and progress. `unknown` ids get no cost."""
    rows = {key: PlayerTally(name, cost_usd=None if key in unknown else 0) for key, name in names.items()}
    for player_ids, progress in games:
        for slot, key in player_ids.items():
            row = rows[key]
            if row.cost_usd is not None:
                row.cost_usd += progress.charged_usd[slot]
            if progress.result is not None:
                winner = progress.result.winner_slot
                row.wins += winner == slot
                row.draws += winner is None
                row.losses += winner not in (slot, None)
    return sorted(rows.values(), key=lambda row: (-(row.share_of_points or 0), -row.wins, row.name))
