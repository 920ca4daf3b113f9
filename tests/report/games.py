"""Game folders written by hand, so that a test knows what every turn holds."""

from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.game.setup import EngineInfo, MapInfo
from decision_ra.game.standing import Stats
from decision_ra.records.config import ForkOrigin, Limits, RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import Call, CommandResult, Decision, JournalEntry, Usage
from decision_ra.records.result import ModelUse, PlayerResult, Result
from decision_ra.results.history import read_game
from decision_ra.results.result import player_result

NAMES = {"a": "Ann", "b": "Bob"}
LOSSES = {10: 3000, 11: 2000, 22: 900}
"""What each side loses after these turns."""
COST = 0.01


def stats(turn, slot):
    lost = sum(value for after, value in LOSSES.items() if after < turn)
    growth = 300 if slot == "a" else 200
    return Stats(
        credits=5000 + turn,
        earned=200 * turn,
        assets_value=6000 + growth * turn - lost,
        army_value=growth * turn,
        value_lost=lost,
        value_destroyed=lost,
    )


def decision(turn, slot, *, cpu=False, **changes):
    row = {"turn": turn, "tick": turn_tick(turn), "slot": slot, "stats": stats(turn, slot), "state_hash": "0"}
    if cpu:
        return Decision(**row)
    played = {
        "briefing": f"\nBriefing {slot}{turn}\n  credits  5000\n",
        "reply": f'{{"thoughts": "Plan {slot}{turn}."}}',
        "reasoning": f"Reasoning {slot}{turn}",
        "thoughts": f"Plan {slot}{turn}.",
        "commands": [{"type": "train", "item": "e1", "count": turn}, {"type": "build", "item": "nope"}],
        "results": [
            CommandResult(ok=True, message="Queued."),
            CommandResult(ok=False, message="No such item."),
        ],
        "latency_s": 2.5,
        "usage": Usage(prompt_tokens=3000, completion_tokens=200, cost_usd=COST, estimated_cost_usd=COST),
    }
    return Decision(**row, **(played | changes))


def write_game(
    path, *, turns=30, names=NAMES, cpu=(), finished=True, winner="a", changes=None, prompt="Win."
):
    """`changes(turn, slot)` gives the fields in which that row differs from the usual one."""
    folder = GameFolder(path)
    path.mkdir(exist_ok=True)
    write_record(folder.config, _config(names, cpu, prompt), durable=False)
    with folder.decisions.open("w", encoding="utf-8") as log, folder.journal.open("w") as journal:
        for turn in range(1, turns + 1):
            for slot in SLOTS:
                row = decision(turn, slot, cpu=slot in cpu, **(changes(turn, slot) if changes else {}))
                print(row.model_dump_json(), file=log)
                if row.usage:
                    entry = JournalEntry(turn=turn, slot=slot, call=Call(usage=row.usage))
                    print(entry.model_dump_json(), file=journal)
    if finished:
        write_record(folder.result, _result(turns, names, cpu, winner), durable=False)
    return folder


def write_fork(path, *, end_reason="score", **options):
    """Ann and Bob play from turn 16. Cy and Di played turns 1 to 5, and Eve and Bob turns 6 to 15."""
    folder = write_game(path, **options)
    config, result = folder.read_config(), folder.read_result()
    origin = None
    for game_id, turn, names in [("first", 6, ("Cy", "Di")), ("source", 16, ("Eve", "Bob"))]:
        players = _config(dict(zip(SLOTS, names, strict=True)), (), f"Win, {names[0]}.").players
        origin = ForkOrigin(game_id=game_id, turn=turn, players=players, forked_from=origin)
    write_record(folder.config, config.model_copy(update={"forked_from": origin}), durable=False)
    paid = [entry.model_dump_json() + "\n" for entry in folder.read_journal() if entry.turn >= origin.turn]
    folder.journal.write_text("".join(paid))
    if result:
        folder.result.unlink()
        game = read_game(path)
        players = {slot: player_result(game, slot, result.players[slot].stats) for slot in SLOTS}
        update = {"players": players, "end_reason": end_reason}
        write_record(folder.result, result.model_copy(update=update), durable=False)
    return folder


def _config(names, cpu, prompt):
    players = {
        slot: SeatedPlayer(kind="cpu", spec="cpu:easy", name=name, level="easy")
        if slot in cpu
        else SeatedPlayer(
            kind="openrouter", spec=f"openrouter:{name}", name=name, model=name, system_prompt=prompt
        )
        for slot, name in names.items()
    }
    return RuntimeConfig(
        game_id="sample",
        started_at="2026-01-01T12:00:00Z",
        version="1",
        engine=EngineInfo(name="lite", version="1", patch_hash=None, rules_hash="0", art="lite", lobby={}),
        map=MapInfo(name="plain", title="Plain", hash="0", width=96, height=48),
        seed=7,
        limits=Limits(),
        players=players,
        video=True,
        host={},
    )


def _result(turns, names, cpu, winner):
    return Result(
        game_id="sample",
        engine="lite",
        map="plain",
        seed=7,
        winner=names.get(winner),
        winner_slot=winner,
        end_reason="score" if winner else "draw",
        end_tick=turn_tick(turns + 1) - 1,
        state_hash="feed",
        players={
            slot: _player_result(names[slot], stats(turns + 1, slot), 0 if slot in cpu else turns)
            for slot in SLOTS
        },
        finished_at="2026-01-01T12:30:00Z",
    )


def _player_result(name, final, calls):
    use = ModelUse(
        calls=calls,
        cost_usd=calls * COST,
        unpriced_calls=0,
        estimated_cost_usd=calls * COST,
        prompt_tokens=3000 * calls,
        completion_tokens=200 * calls,
        cached_tokens=0,
        reasoning_tokens=0,
        latency_total_s=2.5 * calls,
        latency_p50_s=2.5,
        latency_p95_s=2.5,
        failures={},
        models={},
        providers={},
    )
    return PlayerResult(
        name=name,
        spec="",
        faction="russia",
        score=final.score,
        assets_value=final.assets_value,
        value_destroyed=final.value_destroyed,
        value_lost=final.value_lost,
        stats=final,
        turns=calls,
        failed_turns=0,
        idle_turns=0,
        llm=use,
    )
