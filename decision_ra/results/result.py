"""The result of a game that has just been decided."""

from datetime import UTC, datetime

from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.standing import Standing, Stats, Verdict
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.privacy import public_spec
from decision_ra.records.result import PlayerResult, Result
from decision_ra.results.history import GameHistory, read_game
from decision_ra.results.profile import count_play


def build_result(config: RuntimeConfig, standing: Standing, verdict: Verdict, folder: GameFolder) -> Result:
    game = read_game(folder.path)
    return Result(
        game_id=config.game_id,
        engine=config.engine.name,
        map=config.map.name,
        seed=config.seed,
        winner=verdict.winner_slot and config.players[verdict.winner_slot].name,
        winner_slot=verdict.winner_slot,
        end_reason=verdict.end_reason,
        end_tick=standing.tick,
        state_hash=standing.state_hash,
        players={slot: player_result(game, slot, standing.stats[slot]) for slot in SLOTS},
        finished_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def player_result(game: GameHistory, slot: Slot, stats: Stats) -> PlayerResult:
    player = game.config.players[slot]
    turns = [turn for turn in game.new_turns(slot) if turn.was_asked]
    inherited = game.inherited_cost(slot)
    return PlayerResult(
        name=player.name,
        spec=public_spec(player.spec),
        faction=player.faction,
        handicap=player.handicap,
        score=stats.score,
        assets_value=stats.assets_value,
        value_destroyed=stats.value_destroyed,
        value_lost=stats.value_lost,
        stats=stats,
        turns=len(turns),
        failed_turns=sum(turn.error is not None for turn in turns),
        idle_turns=sum(turn.commands_refused == turn.commands_sent for turn in turns),
        waited_turns=sum(turn.waited for turn in game.new_turns(slot)),
        llm=game.model_use(slot),
        inherited_turns=game.config.first_turn - 1,
        inherited_cost_usd=inherited.total_usd if inherited.is_known else None,
        play=count_play(game.new_turns(slot)),
    )
