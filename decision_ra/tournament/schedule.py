"""A tournament's games: their order, and their state as read from their folders, the only record."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from decision_ra.errors import ArenaError, Refused
from decision_ra.game.base import Slot
from decision_ra.game.setup import MAX_SEED
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.validation import Validation
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.tournament.config import GAMES_FOLDER, TournamentConfig, games_on_disk

GameStage = Literal["waiting", "playing", "finished", "suspended", "failed"]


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


@dataclass(eq=False)
class TournamentGame:
    pairing: Pairing
    players: dict[Slot, PlayerConfig]
    folder: GameFolder
    progress: GameProgress
    stage: GameStage
    was_started: bool
    """In an earlier run."""
    tick: int = 0
    error: ArenaError | None = None


@dataclass
class PlayerTally:
    name: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    cost_usd: float = 0

    @property
    def share_of_points(self) -> float | None:
        games = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / games if games else None


class TournamentState:
    def __init__(self, config: TournamentConfig, out: Path | None) -> None:
        self.config = config
        found = {path.name: read_progress(path) for path in games_on_disk(out)} if out else {}
        self.pairs = [
            [self._game(pairing, out or Path(), found.pop(pairing.game_id, None)) for pairing in pair]
            for pair in schedule(config)
        ]
        self.games = [game for pair in self.pairs for game in pair]
        self._spent_off_schedule = sum(progress.total_charged_usd for progress in found.values())

    def _game(self, pairing: Pairing, out: Path, found: GameProgress | None) -> TournamentGame:
        folder = GameFolder(out / GAMES_FOLDER / pairing.game_id)
        players = {slot: self.config.players[key] for slot, key in pairing.player_ids.items()}
        if found is None:
            return TournamentGame(pairing, players, folder, GameProgress(), "waiting", was_started=False)
        stage: GameStage = "finished" if found.result and self._has_all_outputs(folder) else "waiting"
        return TournamentGame(pairing, players, folder, found, stage, was_started=folder.config.exists())

    def _has_all_outputs(self, folder: GameFolder) -> bool:
        try:
            passed = read_record(folder.validation, Validation).passed
        except (Refused, OSError):
            return False
        return passed and (folder.video.is_file() or not self.config.video)

    def games_in(self, stage: GameStage) -> list[TournamentGame]:
        return [game for game in self.games if game.stage == stage]

    def spent_usd(self) -> float:
        return self._spent_off_schedule + sum(game.progress.total_charged_usd for game in self.games)

    def summary(self) -> str:
        counts = Counter(game.stage for game in self.games)
        stages: tuple[GameStage, ...] = ("playing", "suspended", "failed")
        others = [f"{counts[stage]} {stage}" for stage in stages if counts[stage]]
        return ", ".join([f"{counts['finished']} of {len(self.games)} games finished", *others])

    def standings(self) -> list[PlayerTally]:
        rows = {key: PlayerTally(player.name) for key, player in self.config.players.items()}
        for game in self.games:
            for slot, key in game.pairing.player_ids.items():
                row = rows[key]
                row.cost_usd += game.progress.charged_usd[slot]
                if game.progress.result is not None:
                    winner = game.progress.result.winner_slot
                    row.wins += winner == slot
                    row.draws += winner is None
                    row.losses += winner not in (slot, None)
        return sorted(rows.values(), key=lambda row: (-(row.share_of_points or 0), -row.wins, row.name))
