"""status.json: the live state of a game or a batch."""

from typing import Any, Literal

from decision_ra.errors import SuspensionCause
from decision_ra.game.base import Slot
from decision_ra.records import Record
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.cost import Cost, Spending

State = Literal["starting", "playing", "paused", "finishing", "finished", "suspended", "failed", "refused"]
ENDED_STATES: tuple[State, ...] = ("finished", "suspended", "failed", "refused")


class PlayerStatus(Spending):
    name: str
    score: int = 0


class Status(Spending, Record):
    game_id: str
    state: State
    pid: int
    heartbeat: float
    """Seconds since the epoch."""
    turn: int = 0
    tick: int = 0
    max_ticks: int = 0
    players: dict[Slot, PlayerStatus] = {}
    thinking: tuple[Slot, ...] = ()
    """The sides whose answers have not come yet."""
    playing: tuple[str, ...] = ()
    """Of a batch, the ids of the games in play."""
    outlook: str = ""
    """Of a batch that chooses games by their results: whether more may follow, or why none will."""
    needed_usd: float = 0
    """Of a batch, what it may need for its next games, or for all the rest if it has no cost limit."""
    message: str = ""
    cause: SuspensionCause | None = None
    timings: dict[str, float] = {}
    """Seconds that this run spent on `play`, `verify` and `video`. A film may replace `verify`."""

    def with_unknown_costs(self, config: RuntimeConfig) -> "Status":
        charged = {slot: each.cost_usd for slot, each in self.players.items()}
        return self.model_copy(update=self.cost_fields(config, charged))

    def cost_fields(self, config: RuntimeConfig, charged_usd: dict[Slot, float]) -> dict[str, Any]:
        """With the players of that game marked whose cost the limit does not see."""
        costs = {slot: Cost.towards_limit([(config.players[slot], usd)]) for slot, usd in charged_usd.items()}
        players = {s: each.model_copy(update=self.fields_of(costs[s])) for s, each in self.players.items()}
        return {"players": players, **self.fields_of(Cost.sum(costs.values()))}
