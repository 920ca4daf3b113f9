"""metrics.json: each player's totals, rates and series by turn, and the game's fights."""

from typing import Any

from decision_ra.game.base import TICKS_PER_SECOND, Frozen, Slot, turn_tick
from decision_ra.game.setup import EngineName
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.results.history import GameHistory, TurnSummary
from decision_ra.results.moments import Fight, find_fights
from decision_ra.system.text import digest

ESTIMATES: dict[str, Any] = {
    "fights": True,
    "players": {"__all__": {"final_win_probability": True, "series": {"__all__": {"win_probability"}}}},
}
"""The fields that another release may work out differently from the same log."""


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
    inherited: bool = False
    win_probability: float | None = None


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
    inherited_turns: int = 0
    inherited_cost_usd: float | None = 0
    final_win_probability: float | None = None
    per_minute: Rates
    series: tuple[TurnMetrics, ...]


class Metrics(Record):
    game_id: str
    engine: EngineName
    game_minutes: float
    players: dict[Slot, PlayerMetrics]
    fights: tuple[Fight, ...] | None = None
    estimates_hash: str | None = None
    """It tells the `ESTIMATES` of another release from ones that were edited."""

    def hash_estimates(self) -> str | None:
        estimates = self.model_dump_json(include=ESTIMATES, exclude_defaults=True)
        return None if self.fights is None else digest(estimates)


def build_metrics(game: GameHistory) -> Metrics:
    result = game.require_result()
    metrics = Metrics(
        game_id=result.game_id,
        engine=result.engine,
        game_minutes=round(_minutes(result.end_tick), 4),
        players={slot: _player_metrics(game, slot) for slot in result.players},
        fights=tuple(find_fights(game)),
    )
    return metrics.model_copy(update={"estimates_hash": metrics.hash_estimates()})


def read_metrics(game: GameHistory) -> Metrics:
    """The stored ones. Those without estimates have 0 where a cost is unknown."""

    def upgrade(fields: Any) -> Any:
        for slot, player in fields["players"].items() if fields.get("fights") is None else ():
            if not game.cost(slot).is_known:
                for figures in (player, player["per_minute"], *player["series"]):
                    figures["cost_usd"] = figures["cost_usd"] or None
        return fields

    return read_record(game.folder.metrics, Metrics, upgrade)


def _player_metrics(game: GameHistory, slot: Slot) -> PlayerMetrics:
    result = game.require_result()
    player, chances = result.players[slot], game.win_probabilities[slot]
    of_game = {
        "value_destroyed": player.value_destroyed,
        "value_lost": player.value_lost,
        "income": player.stats.earned,
    }
    of_new_turns = {
        "orders_sent": sum(turn.commands_sent for turn in game.new_turns(slot)),
        "orders_refused": sum(turn.commands_refused for turn in game.new_turns(slot)),
    }
    cost = player.llm.cost_usd
    minutes = _minutes(result.end_tick)
    new_minutes = _minutes(max(result.end_tick - (turn_tick(game.config.first_turn) - 1), 1))
    return PlayerMetrics(
        name=player.name,
        peak_army=max(snapshot.stats[slot].army_value for snapshot in game.snapshots),
        latency_p50_s=player.llm.latency_p50_s,
        latency_p95_s=player.llm.latency_p95_s,
        cost_usd=cost,
        inherited_turns=player.inherited_turns,
        inherited_cost_usd=player.inherited_cost_usd,
        final_win_probability=chances[-1],
        per_minute=Rates(
            cost_usd=None if cost is None else round(cost / new_minutes, 6),
            **{name: round(total / minutes, 2) for name, total in of_game.items()},
            **{name: round(total / new_minutes, 2) for name, total in of_new_turns.items()},
        ),
        series=tuple(map(_turn_metrics, game.series[slot], chances)),
        **of_game,
        **of_new_turns,
    )


def _minutes(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND / 60


def _turn_metrics(turn: TurnSummary, win_probability: float) -> TurnMetrics:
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
        inherited=turn.inherited,
        win_probability=win_probability,
    )
