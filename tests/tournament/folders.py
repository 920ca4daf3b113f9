"""Game folders written from a few facts, for rating without playing."""

import itertools

from decision_ra.game.setup import EngineInfo, MapInfo
from decision_ra.game.standing import Stats
from decision_ra.records.config import Limits, ModelSettings, RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.result import ModelUse, PlayCounts, PlayerResult, Result

TURNS = 100


def player(model, name=None, **settings):
    spec = f"openrouter:{model}"
    return SeatedPlayer(
        kind="openrouter", spec=spec, name=name or model, model=model, settings=ModelSettings(**settings)
    )


def write_game(
    path,
    west,
    east,
    winner="a",
    *,
    seed=1,
    end_reason="elimination",
    costs=(0, 0),
    failed=(0, 0),
    answered=({}, {}),
    engine="lite",
    rules="rules",
    interface=1,
    max_ticks=30_000,
):
    """`west` and `east` are players or model ids. A cost of None is one that was not reported.

    `answered` holds each side's `models` and `providers`.
    """
    seated = {s: player(p) if isinstance(p, str) else p for s, p in zip("ab", (west, east), strict=True)}
    config = RuntimeConfig(
        game_id=path.name,
        started_at="2026-01-01T00:00:00+00:00",
        version="0",
        engine=EngineInfo(name=engine, version="1", patch_hash=None, rules_hash=rules, art="lite", lobby={}),
        map=MapInfo(name="fords", title="Fords", hash="map", width=104, height=48),
        seed=seed,
        limits=Limits(max_ticks=max_ticks),
        players=seated,
        interface_version=interface,
        video=False,
        host={},
    )
    result = Result(
        game_id=path.name,
        engine=engine,
        map="fords",
        seed=seed,
        winner=winner and seated[winner].name,
        winner_slot=winner,
        end_reason=end_reason if winner else "draw",
        end_tick=20_000,
        state_hash=f"{seed:x}",
        players={
            slot: _player_result(seated[slot], costs[i], failed[i], answered[i])
            for i, slot in enumerate("ab")
        },
        finished_at="2026-01-01T01:00:00+00:00",
    )
    path.mkdir(parents=True, exist_ok=True)
    folder = GameFolder(path)
    write_record(folder.config, config, durable=False)
    write_record(folder.result, result, durable=False)
    folder.report.write_text(f"<title>Report of seed {seed}</title>")
    return folder


def write_random_games(root, players, count, random, costs=None):
    """Side-swapped pairs in a round robin. Each player is 60 Elo stronger than the one before it."""
    meetings = itertools.cycle(itertools.combinations(range(len(players)), 2))
    for seed, meeting in zip(range(count // 2), meetings, strict=False):
        for west, east in (meeting, meeting[::-1]):
            west_wins = random.random() < 1 / (1 + 10 ** ((east - west) * 60 / 400))
            write_game(
                root / f"g{seed}-{west}",
                players[west],
                players[east],
                "a" if west_wins else "b",
                seed=seed,
                costs=(costs[west], costs[east]) if costs else (0, 0),
            )


def _player_result(seated, cost, failed, answered):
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
        faction="russia",
        **dict.fromkeys(("score", "assets_value", "value_destroyed", "value_lost"), 0),
        stats=Stats(),
        turns=TURNS,
        failed_turns=failed,
        idle_turns=2 * failed,
        llm=use,
        play=PlayCounts(turns=TURNS, credits=0, commands=TURNS, refusals={"blocked": 1}, queue_turns=TURNS),
    )
