"""The positions. Each is a recipe, since the same orders give another game with other art."""

from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.records.bench import Skill

SUITE_VERSION = 1
"""It rises with any change to this file, or to how script:macro and script:rush play."""

TURNS = 15
"""How many turns the player gets in each position."""
DEFAULT_ROUNDS = 3

SHARES: dict[Skill, float] = {
    "opening": 0.3,
    "expansion": 0.55,
    "defence": 0.05,
    "attack": 0.05,
    "recovery": 0.05,
}
"""Each skill's part in the score. Every game has an opening and growth, and the rest are staged crises."""

MAPS: dict[EngineName, tuple[str, ...]] = {
    "lite": ("fords", "crater", "passes"),
    "openra": ("singles", "keep-off-the-grass-2", "siberian-pass"),
}


class Preparation(Frozen):
    """How script:macro plays a side up to the position. It never attacks before then."""

    army: int = 100_000
    """It trains nothing that fights once its army is worth this much."""
    camp: int = 2
    """Where its army gathers, in tenths of the way to the enemy."""
    sells: tuple[str, ...] = ()
    """It sells all its buildings of these types just before the position."""


class Recipe(Frozen):
    skill: Skill
    turn: int
    """The player's first turn."""
    own: Preparation = Preparation()
    enemy: Preparation = Preparation()
    opponent: str = "macro"
    """The script that plays the enemy from `turn` on."""
    playout: int = 5
    """The turns that scripts add after the player's, so that what it set in motion shows in the stats."""


class Position(Recipe):
    name: str
    """Only a number, because a program that plays sees it in the game's id."""
    recipe: int
    map: str
    seed: int
    slot: Slot
    """The player's side."""

    @property
    def last_turn(self) -> int:
        return self.turn + TURNS - 1


_FACTORIES = ("weap", "barr", "fix", "dome")
_UNARMED = Preparation(army=0)
_BARELY_ARMED = Preparation(army=1500, camp=1)
_WITHOUT_FACTORIES = Preparation(army=3000, sells=_FACTORIES)
_WITHOUT_INCOME = Preparation(army=3000, sells=("proc", *_FACTORIES))

RECIPES = (
    *[Recipe(skill="opening", turn=1)] * 2,
    *(Recipe(skill="expansion", turn=turn) for turn in (16, 20, 24, 28)),
    Recipe(skill="expansion", turn=50, own=_UNARMED, enemy=_UNARMED),
    Recipe(skill="defence", turn=10, own=_UNARMED, opponent="rush"),
    Recipe(skill="defence", turn=18, own=_UNARMED, enemy=Preparation(camp=4), opponent="rush"),
    Recipe(
        skill="attack",
        turn=62,
        own=Preparation(army=14_500, camp=6, sells=("fact", "proc")),
        enemy=_BARELY_ARMED,
        playout=0,  # The script would make the attack that the player did not.
    ),
    Recipe(
        skill="attack",
        turn=62,
        own=Preparation(army=14_500, camp=5, sells=("fact", *_FACTORIES)),
        enemy=_BARELY_ARMED,
        playout=0,
    ),
    Recipe(skill="recovery", turn=38, own=_WITHOUT_INCOME, enemy=_WITHOUT_INCOME),
    Recipe(skill="recovery", turn=40, own=_WITHOUT_FACTORIES, enemy=_WITHOUT_FACTORIES),
)


def positions(engine: EngineName, rounds: int = DEFAULT_ROUNDS) -> list[Position]:
    """A round has every recipe once. Each round moves a recipe to the next map and the other side."""
    maps = MAPS[engine]
    found = []
    for number, recipe in enumerate(RECIPES * rounds):
        round_number, place = divmod(number, len(RECIPES))
        shift = round_number + place
        where = {"map": maps[shift % len(maps)], "seed": number + 1, "slot": SLOTS[shift % len(SLOTS)]}
        found.append(Position(**dict(recipe), **where, name=f"p{number + 1:02d}", recipe=place + 1))
    return found
