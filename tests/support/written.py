"""Game folders that are written and not played, so that a test knows what they hold.

They agree with themselves, but no engine can play them again.
"""

import itertools
import json

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.game.setup import EngineInfo, MapInfo
from decision_ra.game.standing import Stats
from decision_ra.match.fork import hash_inherited_rows
from decision_ra.records.config import ForkOrigin, Limits, ModelSettings, RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import Answer, Call, CommandResult, Decision, JournalEntry, Usage
from decision_ra.records.result import ModelUse, PlayCounts, PlayerResult, Result
from decision_ra.results.history import read_game
from decision_ra.results.result import player_result

LOSSES = {10: 3000, 11: 2000, 22: 900}
"""What each side loses after these turns."""
COST = 0.01
"""Of each logged turn."""
TURNS = 100
"""Of a game without a log."""
CPU = SeatedPlayer(kind="cpu", spec="cpu:easy", name="Easy", level="easy")


def player(model, name=None, **settings):
    spec = f"openrouter:{model}"
    return SeatedPlayer(
        kind="openrouter", spec=spec, name=name or model, model=model, settings=ModelSettings(**settings)
    )


def usual_stats(turn, slot):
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


def decision(turn, slot, *, cpu=False, stats=usual_stats, **changes):
    row = {"turn": turn, "tick": turn_tick(turn), "slot": slot, "stats": stats(turn, slot), "state_hash": "0"}
    if cpu or changes.get("waited"):
        return Decision(**row, waited=not cpu)
    played = {
        "briefing": f"\nBriefing {slot}{turn}\n  credits  5000\n",
        "reasoning": f"Reasoning {slot}{turn}",
        "thoughts": f"Plan {slot}{turn}.",
        "commands": [{"type": "train", "item": "e1", "count": turn}, {"type": "build", "item": "nope"}],
        "results": [
            CommandResult(ok=True, message="Queued."),
            CommandResult(ok=False, message="No such item."),
        ],
        "latency_s": 2.5,
        "usage": Usage(prompt_tokens=3000, completion_tokens=200, cost_usd=COST, estimated_cost_usd=COST),
    } | changes
    played.setdefault("reply", json.dumps({key: played[key] for key in ("thoughts", "commands")}))
    return Decision(**row, **played)


def write_game(
    path,
    west="Ann",
    east="Bob",
    winner="a",
    *,
    turns=30,
    finished=True,
    cpu=(),
    changes=lambda turn, slot: {},
    stats=usual_stats,
    end_reason="score",
    end_tick=None,
    prompt="Win.",
    origin=None,
    **settings,
):
    """A game with a log. `west` and `east` are players or model ids, and the slots in `cpu` are the engine's.

    `changes(turn, slot)` gives the fields in which that row differs from the usual one, and
    `stats(turn, slot)` its stats. `settings` replace those in runtime_config.json.
    """
    players = _seated(west, east, prompt, cpu)
    folder = _new_folder(path)
    rows = (
        decision(turn, slot, cpu=players[slot].kind == "cpu", stats=stats, **changes(turn, slot))
        for turn in range(1, turns + 1)
        for slot in SLOTS
    )
    _write_logs(folder, rows, origin.turn if origin else 1)
    if origin:
        origin = origin.model_copy(update={"log_hash": hash_inherited_rows(folder, origin.turn)})
    config = _write_config(folder, players, forked_from=origin, **settings)
    if finished:
        game = read_game(path)
        totals = {slot: player_result(game, slot, stats(turns + 1, slot)) for slot in SLOTS}
        _write_result(folder, config, totals, winner, end_reason, end_tick or turn_tick(turns + 1) - 1)
    return folder


def write_fork(path, **options):
    """Ann and Bob play from turn 16. Cy and Di played turns 1 to 5, and Eve and Bob turns 6 to 15."""
    origin = None
    for game_id, turn, west, east in [("first", 6, "Cy", "Di"), ("source", 16, "Eve", "Bob")]:
        players = _seated(west, east, f"Win, {west}.")
        origin = ForkOrigin(game_id=game_id, turn=turn, players=players, forked_from=origin)
    return write_game(path, origin=origin, **options)


def write_result(
    path,
    west,
    east,
    winner="a",
    *,
    end_reason="elimination",
    costs=(0, 0),
    failed=(0, 0),
    answered=({}, {}),
    **settings,
):
    """A game without a log, which is quick enough to write by the thousand.

    A cost of None is one that was not reported. `answered` holds each side's `models` and `providers`.
    """
    folder = _new_folder(path)
    config = _write_config(folder, _seated(west, east), **settings)
    totals = {
        slot: _stated_totals(config.players[slot], *facts)
        for slot, *facts in zip(SLOTS, costs, failed, answered, strict=True)
    }
    _write_result(folder, config, totals, winner, end_reason, 200 * TURNS)
    folder.report.write_text(f"<title>Report of seed {config.seed}</title>")
    return folder


def write_random_results(root, players, count, random, costs=None):
    """Side-swapped pairs in a round robin. Each player is 60 Elo stronger than the one before it."""
    meetings = itertools.cycle(itertools.combinations(range(len(players)), 2))
    for seed, meeting in zip(range(count // 2), meetings, strict=False):
        for west, east in (meeting, meeting[::-1]):
            west_wins = random.random() < 1 / (1 + 10 ** ((east - west) * 60 / 400))
            write_result(
                root / f"g{seed}-{west}",
                players[west],
                players[east],
                "a" if west_wins else "b",
                seed=seed,
                costs=(costs[west], costs[east]) if costs else (0, 0),
            )


def _seated(west, east, prompt=None, cpu=()):
    def seat(slot, given):
        if not isinstance(given, str):
            return given
        if slot in cpu:
            return CPU.model_copy(update={"name": given})
        return player(given).model_copy(update={"system_prompt": prompt})

    return {"a": seat("a", west), "b": seat("b", east)}


def _new_folder(path):
    path.mkdir(parents=True, exist_ok=True)
    folder = GameFolder(path)
    folder.result.unlink(missing_ok=True)
    return folder


def _write_logs(folder, rows, first_turn):
    with (
        folder.decisions.open("w", encoding="utf-8") as log,
        folder.journal.open("w", encoding="utf-8") as journal,
    ):
        for row in rows:
            print(row.model_dump_json(), file=log)
            if row.briefing is not None and row.turn >= first_turn:
                answer = Answer(**{name: getattr(row, name) for name in Answer.model_fields})
                for part in ({"call": Call(usage=row.usage)}, {"answer": answer}):
                    print(JournalEntry(turn=row.turn, slot=row.slot, **part).model_dump_json(), file=journal)


def _write_config(folder, players, *, engine="lite", rules="rules", cells=(104, 48), **settings):
    usual = {
        "game_id": folder.path.name,
        "started_at": "2026-01-01T00:00:00+00:00",
        "version": "0",
        "interface_version": INTERFACE_VERSION,
        "map": MapInfo(name="fords", title="Fords", hash="map", width=cells[0], height=cells[1]),
        "seed": 1,
        "limits": Limits(),
        "video": True,
        "host": {},
    }
    info = EngineInfo(name=engine, version="1", patch_hash=None, rules_hash=rules, art="lite", lobby={})
    config = RuntimeConfig(engine=info, players=players, **(usual | settings))
    write_record(folder.config, config, durable=False)
    return config


def _write_result(folder, config, totals, winner, end_reason, end_tick):
    result = Result(
        game_id=config.game_id,
        engine=config.engine.name,
        map=config.map.name,
        seed=config.seed,
        winner=winner and config.players[winner].name,
        winner_slot=winner,
        end_reason=end_reason if winner or end_reason == "cutoff" else "draw",
        end_tick=end_tick,
        state_hash=f"{config.seed:x}",
        players=totals,
        finished_at="2026-01-01T01:00:00+00:00",
    )
    write_record(folder.result, result, durable=False)


def _stated_totals(seated, cost, failed, answered):
    counts = ("prompt_tokens", "completion_tokens", "cached_tokens", "reasoning_tokens")
    latencies = ("latency_total_s", "latency_p50_s", "latency_p95_s")
    use = ModelUse(
        calls=TURNS,
        cost_usd=cost,
        unpriced_calls=TURNS if cost is None else 0,
        estimated_cost_usd=cost or 0,
        **dict.fromkeys(counts + latencies, 0),
        **({name: {} for name in ("failures", "models", "providers")} | answered),
    )
    return PlayerResult(
        name=seated.name,
        spec=seated.spec,
        faction=seated.faction,
        handicap=seated.handicap,
        **dict.fromkeys(("score", "assets_value", "value_destroyed", "value_lost"), 0),
        stats=Stats(),
        turns=TURNS,
        failed_turns=failed,
        idle_turns=2 * failed,
        llm=use,
        play=PlayCounts(turns=TURNS, credits=0, commands=TURNS, refusals={"blocked": 1}, queue_turns=TURNS),
    )
