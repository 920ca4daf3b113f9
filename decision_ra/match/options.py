"""What the user asked for. None means that an option was not given."""

import math
import re
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import MAX_SEED
from decision_ra.players.protocol import CallLimit, Hosting
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.system.text import one_line

MAX_TICKS = 1_000_000
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
_PLACEHOLDER = re.compile(r"\{\{.{0,80}?\}\}")


class MatchOptions(Frozen):
    a: str | PlayerConfig | None = None
    b: str | PlayerConfig | None = None
    game_id: str | None = None
    out: Path | None = None
    engine: str | None = None
    seed: int | None = None
    map: str | None = None
    factions: str | None = None
    roster: Path | None = None
    video: bool | None = None
    resume: bool = False
    max_ticks: int | None = None
    max_cost: float | None = None
    max_time: float | None = None
    turn_timeout: float | None = None
    outage_limit: float | None = None
    hosting: Hosting = Hosting()
    call_limit: CallLimit | None = None

    def players(self) -> dict[Slot, str | PlayerConfig | None]:
        return {"a": self.a, "b": self.b}

    def limits(self, earlier: Limits | None = None) -> Limits:
        given = {
            "max_ticks": self.max_ticks,
            "max_cost_usd": self.max_cost,
            "max_time_s": self.max_time,
            "turn_timeout_s": self.turn_timeout,
            "outage_limit_s": self.outage_limit,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return (earlier or Limits()).model_copy(update=changes)

    def check(self) -> None:
        """Refuse values that no game could be played with."""
        for name in ("a", "b", "game_id", "out", "engine", "map", "factions", "roster"):
            refuse_placeholder(name, getattr(self, name))
        if self.game_id is not None and not _PLAIN_NAME.fullmatch(self.game_id):
            raise Refused(
                f"The game id {one_line(self.game_id, 60)!r} is not a plain name. Use up to 100 letters, "
                "digits, dots, dashes and underscores, starting with a letter or a digit."
            )
        if self.max_ticks is not None and not 1 <= self.max_ticks <= MAX_TICKS:
            raise Refused(f"--max-ticks must be from 1 to {MAX_TICKS}. A 20-minute game is 30000 ticks.")
        if self.seed is not None and not 0 <= self.seed <= MAX_SEED:
            raise Refused(f"--seed must be from 0 to {MAX_SEED}. Leave it out to have one drawn.")
        for name in ("max_cost", "max_time", "turn_timeout"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise Refused(f"{_flag(name)} must be a number above 0, not {value:g}.")
        if self.outage_limit is not None and not 0 <= self.outage_limit < math.inf:
            raise Refused(f"--outage-limit must be 0 or more seconds, not {self.outage_limit:g}.")


def refuse_placeholder(name: str, value: object) -> None:
    if isinstance(value, str | Path) and (found := _PLACEHOLDER.search(str(value))):
        raise Refused(f"{_flag(name)} holds the unfilled variable {found[0]}. Give that variable a value.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
