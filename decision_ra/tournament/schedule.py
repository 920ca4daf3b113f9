"""A tournament's games and their order. A game's id, seed and map follow from its round and players alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from decision_ra.game.base import Slot
from decision_ra.game.setup import MAX_SEED
from decision_ra.tournament.config import TournamentConfig


@dataclass(frozen=True)
class Pairing:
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
