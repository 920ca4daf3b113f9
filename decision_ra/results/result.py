"""The result of a game that has just been decided."""

from datetime import UTC, datetime

from decision_ra.game.base import SLOTS
from decision_ra.game.standing import Standing, Stats, Verdict
from decision_ra.records.config import RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Call, Decision
from decision_ra.records.result import PlayerResult, Result
from decision_ra.results.usage import model_use


def build_result(config: RuntimeConfig, standing: Standing, verdict: Verdict, folder: GameFolder) -> Result:
    turns = [row for row in folder.read_decisions() if row.briefing is not None]
    calls = [(entry.slot, entry.call) for entry in folder.read_journal() if entry.call is not None]
    return Result(
        game_id=config.game_id,
        engine=config.engine.name,
        map=config.map.name,
        seed=config.seed,
        winner=verdict.winner and config.players[verdict.winner].name,
        winner_slot=verdict.winner,
        end_reason=verdict.reason,
        end_tick=standing.tick,
        state_hash=standing.state_hash,
        players={
            slot: _player_result(
                config.players[slot],
                standing.stats[slot],
                [row for row in turns if row.slot == slot],
                [call for caller, call in calls if caller == slot],
            )
            for slot in SLOTS
        },
        finished_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _player_result(
    player: SeatedPlayer, stats: Stats, turns: list[Decision], calls: list[Call]
) -> PlayerResult:
    return PlayerResult(
        name=player.name,
        spec=player.spec,
        faction=player.faction,
        score=stats.score,
        assets_value=stats.assets_value,
        value_destroyed=stats.value_destroyed,
        value_lost=stats.value_lost,
        stats=stats,
        turns=len(turns),
        failed_turns=sum(row.error is not None for row in turns),
        idle_turns=sum(not any(result.ok for result in row.results) for row in turns),
        llm=model_use(calls, turns),
    )
