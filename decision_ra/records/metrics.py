"""metrics.json"""

from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.records.base import Record


class Rates(Frozen):
    value_destroyed: float
    value_lost: float
    income: float
    orders_sent: float
    orders_refused: float
    cost_usd: float | None


class Sample(Frozen):
    """A player at one turn. Values are running totals, but for the turn's orders, latency and cost."""

    turn: int
    tick: int
    score: int
    assets_value: int
    army_value: int
    credits: int
    income: int
    value_destroyed: int
    value_lost: int
    orders_sent: int
    orders_refused: int
    latency_s: float
    cost_usd: float | None


class PlayerMetrics(Frozen):
    name: str
    value_destroyed: int
    value_lost: int
    peak_army: int
    income: int
    orders_sent: int
    orders_refused: int
    latency_p50_s: float
    latency_p95_s: float
    cost_usd: float | None
    per_minute: Rates
    series: tuple[Sample, ...]


class Metrics(Record):
    game_id: str
    engine: EngineName
    game_minutes: float
    players: dict[Slot, PlayerMetrics]
