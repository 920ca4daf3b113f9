"""A plan's games and their order. A game's id, seed and map follow from its round and players alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from decision_ra.game.base import Slot
from decision_ra.game.setup import MAX_SEED
from decision_ra.tournament.plan import Plan


@dataclass(frozen=True)
class Fixture:
    game_id: str
    round: int
    seed: int
    map: str
    player_ids: dict[Slot, str]


def schedule(plan: Plan) -> list[tuple[Fixture, Fixture]]:
    """Side-swapped pairs, ordered so that wherever play stops, the players have had about equally many."""
    keys = sorted(plan.players, key=plan.labels.__getitem__)
    meetings = [(key, plan.anchor) for key in keys if key != plan.anchor] if plan.anchor else [*_circle(keys)]
    return [
        (_fixture(plan, number, one, other), _fixture(plan, number, other, one))
        for number in range(1, plan.rounds + 1)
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


def _fixture(plan: Plan, number: int, west: str, east: str) -> Fixture:
    maps = plan.ground.maps
    return Fixture(
        game_id=f"r{number:02d}_{plan.labels[west]}_vs_{plan.labels[east]}",
        round=number,
        seed=(plan.seed + number - 1) % (MAX_SEED + 1),
        map=maps[(number - 1) % len(maps)],
        player_ids={"a": west, "b": east},
    )
