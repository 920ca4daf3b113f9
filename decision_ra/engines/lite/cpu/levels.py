"""The four levels: the same player, with different handicaps."""

from typing import NamedTuple

from decision_ra.game.setup import CpuLevel


class Difficulty(NamedTuple):
    think_ticks: int
    plan: str
    """Buildings in the order wanted. Power plants and silos are added as needed."""
    towers: str
    trucks: int
    infantry: str
    vehicles: str
    """Both are drawn from at random, as far as the tech tree allows."""
    most_army: int
    """In credits, as is `wave`."""
    wave: int
    first_attack_tick: int
    repairs: bool


LEVELS: dict[CpuLevel, Difficulty] = {
    "beginner": Difficulty(
        think_ticks=200,
        plan="barr proc",
        towers="",
        trucks=1,
        infantry="e1 e1 e1 e2",
        vehicles="",
        most_army=1200,
        wave=1000,
        first_attack_tick=12000,
        repairs=False,
    ),
    "easy": Difficulty(
        think_ticks=120,
        plan="barr proc weap",
        towers="ftur",
        trucks=2,
        infantry="e1 e1 e1 e2 e3",
        vehicles="ftrk apc",
        most_army=4000,
        wave=3000,
        first_attack_tick=9000,
        repairs=False,
    ),
    "medium": Difficulty(
        think_ticks=70,
        plan="barr proc proc weap fix",
        towers="ftur ftur",
        trucks=3,
        infantry="e1 e1 e1 e2 e3",
        vehicles="3tnk 3tnk 3tnk ftrk apc",
        most_army=9000,
        wave=6000,
        first_attack_tick=7500,
        repairs=True,
    ),
    "normal": Difficulty(
        think_ticks=35,
        plan="barr proc proc weap fix proc dome barr stek weap",
        towers="ftur ftur tsla tsla",
        trucks=6,
        infantry="e1 e1 e1 e1 e1 e3 e3 e2 shok",
        vehicles="3tnk 3tnk 3tnk 3tnk 4tnk 4tnk v2rl ttnk ftrk",
        most_army=40000,
        wave=9000,
        first_attack_tick=6000,
        repairs=True,
    ),
}
