"""Benches flawed players that the ladder has never met, and compares that with their round robin.

    python -m studies.bench_validity ENGINE --out DIR

Each player gets one long bench and some short ones, on other seeds. The games are kept in DIR.
"""

from collections import Counter
from functools import partial
from itertools import chain, permutations
from pathlib import Path
from statistics import mean, median

from scipy.stats import spearmanr

from decision_ra import Game
from decision_ra.bench.calibration import table_of
from decision_ra.bench.choice import Played, choose_rungs, estimate, stage_of
from decision_ra.bench.schedule import DEFAULT_GAMES
from decision_ra.game.base import SLOTS, Slot, opponent
from decision_ra.game.setup import EngineName
from decision_ra.ratings.fit import Estimate
from decision_ra.records.folder import read_record
from decision_ra.records.ladder import MAPS, Ladder, Rung
from decision_ra.records.public import changed
from studies.command import make_parser, run
from studies.flawed import ON_OPENRA, PLAYERS
from studies.games import PlayedGame, kept

FIELDS: dict[EngineName, tuple[str, ...]] = {"lite": tuple(PLAYERS), "openra": ON_OPENRA}
BENCHES: dict[EngineName, tuple[int, ...]] = {"lite": (30, 6, 6, 6, 6), "openra": (12, 6)}
"""The games of each."""
FIRST_SEED, ROUND_ROBIN_SEED = 1, 900

Benched = list[tuple[Rung, Slot, PlayedGame]]


def play(engine: EngineName, names: dict[Slot, str], handicaps: dict[Slot, int], seed: int) -> PlayedGame:
    players = {slot: PLAYERS[name](seed) for slot, name in names.items() if name in PLAYERS}
    a, b = (None if slot in players else names[slot] for slot in SLOTS)
    where, handicap = MAPS[engine][(seed - 1) % len(MAPS[engine])], f"{handicaps['a']},{handicaps['b']}"
    with Game(a, b, engine=engine, map=where, seed=seed, handicap=handicap) as game:
        for slot, player in players.items():
            player.start(game.intros[slot])
        standings = [game.standing]
        while game.verdict is None:
            game.step({slot: players[slot].decide(turn) for slot, turn in game.turns.items()})
            standings.append(game.standing)
        points = game.verdict.points("a")
        return PlayedGame(points, game.config.edge_of_a, standings)


def meet(engine: EngineName, job: tuple[str, str, int]) -> PlayedGame:
    return play(engine, {"a": job[0], "b": job[1]}, {"a": 0, "b": 0}, job[2])


def bench(ladder: Ladder, job: tuple[str, int, int]) -> Benched:
    """As `decision-ra bench` plays it, but in memory."""
    (name, first_seed, count), games = job, Benched()
    while len(games) < count:
        for rung in choose_rungs(ladder, results(games), len(stage_of(len(games) + 1)))[: count - len(games)]:
            slot, seed = SLOTS[len(games) % 2], first_seed + len(games)
            names = {slot: name, opponent(slot): rung.opponent}
            games.append((rung, slot, play(ladder.engine.name, names, rung.handicaps(slot), seed)))
    return games


def round_robin(engine: EngineName, out: Path) -> dict[tuple[str, str], PlayedGame]:
    """Each two players meet from both sides, on one seed and map."""
    field = FIELDS[engine]
    jobs = {
        out / f"{engine}-round-robin/{a}-{b}.json": (a, b, ROUND_ROBIN_SEED + field.index(a) + field.index(b))
        for a, b in permutations(field, 2)
    }
    return dict(zip(permutations(field, 2), kept(partial(meet, engine), jobs, PlayedGame), strict=True))


def ladder_of(engine: EngineName) -> Ladder:
    return read_record(table_of(engine).with_suffix(".json"), Ladder)


def benches(engine: EngineName, out: Path) -> dict[str, list[Benched]]:
    jobs = {
        out / f"{engine}-benches/{name}-{number}.json": (name, FIRST_SEED + 100 * number, count)
        for number, count in enumerate(BENCHES[engine])
        for name in FIELDS[engine]
    }
    played = kept(partial(bench, ladder_of(engine)), jobs, Benched)
    return {name: played[place :: len(FIELDS[engine])] for place, name in enumerate(FIELDS[engine])}


def held_out_games(out: Path) -> dict[str, list[PlayedGame]]:
    """For testing what was fitted on the calibration's games, by what they are."""
    games = {}
    for engine in FIELDS:
        games[f"the round robin on {engine}"] = list(round_robin(engine, out).values())
        runs = (run for runs in benches(engine, out).values() for run in runs)
        games[f"the benches on {engine}"] = [game for run in runs for _, _, game in run]
    return games


def results(games: Benched) -> list[Played]:
    return [Played(rung, game.points_of(slot)) for rung, slot, game in games]


def rate(ladder: Ladder, games: Benched) -> Estimate:
    return estimate(ladder, results(games))


def report(ladder: Ladder, played: dict[str, list[Benched]], wins: Counter[str]) -> None:
    short = {name: [games[:DEFAULT_GAMES] for games in runs] for name, runs in played.items()}
    print("Player, its round robin's wins, its first bench, and its rating from all its games")
    for name in sorted(played, key=lambda name: -wins[name]):
        first, whole = rate(ladder, short[name][0]), rate(ladder, [*chain(*played[name])])
        print(
            f"  {name:12} {wins[name]:4g}",
            *("{:5.0f} ({:.0f} to {:.0f})".format(*each) for each in (first, whole)),
        )
    for number, alike in enumerate(zip(*short.values(), strict=True), 1):
        order = spearmanr([rate(ladder, games).rating for games in alike], [wins[name] for name in short])
        turns = mean(sum(len(game.turns) for _, _, game in games) for games in alike)
        print(f"Bench {number}: a rank correlation of {order.statistic:.3f}, for {turns:.0f} turns a player")
    # All of a player's games share the calibration's error, so the second test is the harder one.
    exact = changed(ladder, rungs=[changed(rung, errors=()) for rung in ladder.rungs])
    for which, used in {"The interval": ladder, "Without the calibration's error, it": exact}.items():
        held = []
        for name, runs in short.items():
            for games in runs:
                others = [game for run in played[name] for game in run if all(game is not g for g in games)]
                _, low, high = rate(used, games)
                held.append(low <= rate(ladder, others).rating <= high)
        print(f"{which} holds the rating from the player's other games {sum(held)} of {len(held)} times")
    for count in (each for each in (6, 12, 30) if each <= max(BENCHES[ladder.engine.name])):
        found = [rate(ladder, runs[0][:count]) for runs in played.values()]
        reaches = sorted((each.high - each.low) / 2 for each in found)
        print(f"{count} games give ±{median(reaches):.0f}, and from ±{reaches[0]:.0f} to ±{reaches[-1]:.0f}")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("engine", choices=FIELDS)
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    wins: Counter[str] = Counter()
    for (a, b), game in round_robin(given.engine, given.out).items():
        wins.update({a: game.points, b: 1 - game.points})
    report(ladder_of(given.engine), benches(given.engine, given.out), wins)


if __name__ == "__main__":
    run(main)
