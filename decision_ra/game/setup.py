"""All that an engine needs to start a game, and to start the same game again."""

from typing import Annotated, Literal

from pydantic import Field

from decision_ra.game.base import Frozen, Slot

EngineName = Literal["openra", "lite"]
CpuLevel = Literal["beginner", "easy", "medium", "normal"]

DEFAULT_FACTION = "russia"
MAX_SEED = 2**31 - 1
MAX_HANDICAP = 95
HANDICAP_STEP = 5

Handicap = Annotated[int, Field(ge=0, le=MAX_HANDICAP, multiple_of=HANDICAP_STEP)]
"""In percent, as in OpenRA's lobby: that much less firepower and health, and more time to produce."""


class Side(Frozen):
    name: str
    faction: str = DEFAULT_FACTION
    cpu: CpuLevel | None = None
    """Set when the engine's own AI plays this side."""
    handicap: Handicap = 0


class GameSetup(Frozen):
    map: str
    seed: int
    sides: dict[Slot, Side]


class MapInfo(Frozen):
    name: str
    """What `--map` takes: lower case, without spaces."""
    title: str
    hash: str
    width: int
    height: int
    """Of the playable area, in cells."""


class EngineInfo(Frozen):
    name: EngineName
    version: str
    patch_hash: str | None
    """Of our bridge's sources."""
    rules_hash: str
    """Changes when the same orders could give another game."""
    art: Literal["real", "placeholder", "lite"]
    lobby: dict[str, str]
    """The pinned options."""

    def plays_like(self, other: "EngineInfo") -> bool:
        """OpenRA's rules hash also covers the art and how it was built, which only shift some timings."""
        if (self.version, self.art) == (other.version, other.art) or other.name != "openra":
            return self.rules_hash == other.rules_hash
        releases = {each.version.removesuffix("+source") for each in (self, other)}
        return len(releases) == 1 and self.lobby == other.lobby
