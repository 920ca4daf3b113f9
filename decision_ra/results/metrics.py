"""metrics.json: each player's totals, rates and series by turn."""

from decision_ra.game.base import TICKS_PER_SECOND, Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.records import Record
from decision_ra.records.result import PlayerResult
from decision_ra.results.history import GameHistory, TurnSummary


class Rates(Frozen):
    value_destroyed: float
    value_lost: float
    income: float
    orders_sent: float
    orders_refused: float
    cost_usd: float | None


class TurnMetrics(Frozen):
    """One turn. Orders, latency and reported cost are for that turn alone, and the rest are totals."""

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
    waited: bool = False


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
    series: tuple[TurnMetrics, ...]


class Metrics(Record):
    game_id: str
    engine: EngineName
    game_minutes: float
    players: dict[Slot, PlayerMetrics]


def build_metrics(game: GameHistory) -> Metrics:
    result = game.require_result()
    minutes = result.end_tick / TICKS_PER_SECOND / 60
    return Metrics(
        game_id=result.game_id,
        engine=result.engine,
        game_minutes=round(minutes, 4),
        players={
            slot: _player_metrics(player, [_turn_metrics(turn) for turn in game.series[slot]], minutes)
            for slot, player in result.players.items()
        },
    )


def _player_metrics(player: PlayerResult, series: list[TurnMetrics], minutes: float) -> PlayerMetrics:
    totals = {
        "value_destroyed": player.value_destroyed,
        "value_lost": player.value_lost,
        "income": player.stats.earned,
        "orders_sent": sum(turn.orders_sent for turn in series),
        "orders_refused": sum(turn.orders_refused for turn in series),
    }
    cost = player.llm.cost_usd
    return PlayerMetrics(
        name=player.name,
        peak_army=max([player.stats.army_value, *(turn.army_value for turn in series)]),
        latency_p50_s=player.llm.latency_p50_s,
        latency_p95_s=player.llm.latency_p95_s,
        cost_usd=cost,
        per_minute=Rates(
            cost_usd=None if cost is None else round(cost / minutes, 6),
            **{name: round(total / minutes, 2) for name, total in totals.items()},
        ),
        series=tuple(series),
        **totals,
    )


def _turn_metrics(turn: TurnSummary) -> TurnMetrics:
    return TurnMetrics(
        turn=turn.turn,
        tick=turn.tick,
        score=turn.stats.score,
        assets_value=turn.stats.assets_value,
        army_value=turn.stats.army_value,
        credits=turn.stats.credits,
        income=turn.income,
        value_destroyed=turn.stats.value_destroyed,
        value_lost=turn.stats.value_lost,
        orders_sent=turn.commands_sent,
        orders_refused=turn.commands_refused,
        latency_s=turn.latency_s,
        cost_usd=turn.cost.reported_usd,
        waited=turn.waited,
    )
