"""Each player's totals, rates and series by turn."""

from collections.abc import Sequence

from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.records.log import Decision
from decision_ra.records.metrics import Metrics, PlayerMetrics, Rates, Sample
from decision_ra.records.result import PlayerResult, Result


def build_metrics(result: Result, rows: Sequence[Decision]) -> Metrics:
    minutes = result.end_tick / TICKS_PER_SECOND / 60
    return Metrics(
        game_id=result.game_id,
        engine=result.engine,
        game_minutes=round(minutes, 4),
        players={
            slot: _player_metrics(player, [_sample(row) for row in rows if row.slot == slot], minutes)
            for slot, player in result.players.items()
        },
    )


def _player_metrics(player: PlayerResult, series: list[Sample], minutes: float) -> PlayerMetrics:
    totals = {
        "value_destroyed": player.value_destroyed,
        "value_lost": player.value_lost,
        "income": player.stats.earned,
        "orders_sent": sum(sample.orders_sent for sample in series),
        "orders_refused": sum(sample.orders_refused for sample in series),
    }
    cost = player.llm.cost_usd
    return PlayerMetrics(
        name=player.name,
        peak_army=max([player.stats.army_value, *(sample.army_value for sample in series)]),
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


def _sample(row: Decision) -> Sample:
    return Sample(
        turn=row.turn,
        tick=row.tick,
        score=row.stats.score,
        assets_value=row.stats.assets_value,
        army_value=row.stats.army_value,
        credits=row.stats.credits,
        income=row.stats.earned,
        value_destroyed=row.stats.value_destroyed,
        value_lost=row.stats.value_lost,
        orders_sent=len(row.results),
        orders_refused=sum(not result.ok for result in row.results),
        latency_s=row.latency_s,
        cost_usd=row.usage.cost_usd if row.usage else 0,
    )
