"""Measures whether the bench agrees with whole games, on players with planted flaws.

    python -m studies.bench_validity --engine lite --out DIR

All games and positions are kept in DIR. Empty it after any change to the suite or the win probability.
"""

import math
import random
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from decision_ra.bench import scores, suite
from decision_ra.bench.play import Strategy, play_out, play_turns, replayed, script
from decision_ra.bench.references import Reference, make_reference
from decision_ra.game.base import opponent
from decision_ra.game.setup import EngineName
from decision_ra.players.python import read_python_reply
from decision_ra.records.bench import ScoredPosition
from studies.command import make_parser, run
from studies.flawed import BY_NAME, HELD_OUT, ON_OPENRA
from studies.games import kept, play_all, round_robin

CLOSE_PAIR = ("Passes25", "Passes45")
SCRIPTS = ("script:expert", "script:rush", "script:macro-lazy")
CLOSE_GAMES = 80
COPIES = 5
DRAWS = 2000
Z_TEST, Z_POWER = 1.96, 0.84
"""A difference counts as found at the 5% level, with a power of 80%."""


def reference(rounds: int, job: tuple[EngineName, int]) -> Reference:
    engine, number = job
    return make_reference(suite.positions(engine, rounds)[number], engine)


def strategy(name: str, seed: str) -> Strategy:
    if name.startswith("script:"):
        return script(name.removeprefix("script:"))
    player = BY_NAME[name](seed)
    return lambda guide, view: read_python_reply(player.reply(guide, view))


def chance(rounds: int, out: Path, job: tuple[EngineName, int, str, int]) -> float:
    """As the bench plays and values one position, but without a folder."""
    engine, number, name, _ = job
    position = suite.positions(engine, rounds)[number]
    start = Reference.model_validate_json((out / "references" / f"{engine}_{number}.json").read_bytes())
    sides = {position.slot: strategy(name, f"{job}"), opponent(position.slot): script(position.opponent)}
    with replayed(start.config, start.rows) as game:
        play_turns(game, sides, position.last_turn)
        return play_out(game, position)


class Study:
    def __init__(self, engine: EngineName, rounds: int, out: Path) -> None:
        self.engine, self.rounds, self.out = engine, rounds, out
        recipes = suite.positions(engine, rounds)
        found = kept(
            partial(reference, rounds),
            [(engine, n) for n in range(len(recipes))],
            Reference,
            out / "references",
        )
        self.positions = [
            ScoredPosition(**dict(recipe), idle=each.idle, macro=each.macro)
            for recipe, each in zip(recipes, found, strict=True)
        ]

    def bench(self, name: str, copy: int = 0) -> dict[str, float]:
        jobs = [(self.engine, number, name, copy) for number in range(len(self.positions))]
        found = kept(partial(chance, self.rounds, self.out), jobs, float, self.out / "chances")
        return dict(zip((each.name for each in self.positions), found, strict=True))

    def order_and_skills(self, names: list[str]) -> None:
        chances = {name: self.bench(name) for name in names}
        pairings = round_robin(self.engine, names)
        points: dict[str, list[float]] = {name: [] for name in names}
        for pairing, game in zip(pairings, play_all(pairings, self.out), strict=True):
            for slot, name in (("a", pairing.a), ("b", pairing.b)):
                points[name].append({slot: 1, None: 0.5}.get(game.winner, 0))
        benched = {name: scores.score(self.positions, chances[name]) for name in names}
        print(f"{len(self.positions)} positions, and a round robin of {len(pairings)} games.")
        for name in sorted(names, key=lambda name: -fmean(points[name])):
            skills = scores.skill_scores(self.positions, chances[name])
            named = scores.weakest_skill(self.positions, chances[name])
            print(
                f"  {name:14} won {fmean(points[name]):4.0%}, {benched[name]}; "
                f"planted {BY_NAME[name].skill}, named {named}; "
                + ", ".join(f"{skill} {each.score:.0f}" for skill, each in skills.items())
            )
        found = spearmanr([fmean(points[name]) for name in names], [benched[name].score for name in names])
        print(f"Rank correlation: {found.statistic:.2f}")

    def turns_to_separate(self, copies: int, game_count: int) -> None:
        better, worse = CLOSE_PAIR
        found = [
            scores.difference(self.positions, self.bench(better, copy), self.bench(worse, copy))
            for copy in range(copies)
        ]
        gap, error = (
            fmean(each.score for each in found),
            fmean(each.high - each.score for each in found) / Z_TEST,
        )
        on_bench = needed(gap, error) * len(self.positions) * suite.TURNS
        print(
            f"{better} is {gap:.1f} points above {worse}, and the bench needs {on_bench:.0f} turns a player."
        )
        print(f"  It found the difference in {sum(each.low > 0 for each in found)} of {copies} runs.")
        pairings = round_robin(self.engine, CLOSE_PAIR, game_count)
        games = play_all(pairings, self.out)
        won = fmean(g.winner == ("a" if p.a == better else "b") for p, g in zip(pairings, games, strict=True))
        in_games = needed(won - 0.5, 0.5) * fmean(len(game.turns) for game in games)
        print(f"  It won {won:.0%} of {len(games)} whole games, which need {in_games:.0f} turns a player.")
        print(f"  The bench needs {on_bench / in_games:.2f} of that.")

    def false_differences(self, name: str, count: int) -> None:
        copies = [self.bench(name, copy) for copy in range(count)]
        draw = random.Random(1)

        def mixed() -> tuple[dict[str, float], ...]:
            """Positions are independent, so two runs of each make two new runs of the suite."""
            runs = {each.name: draw.sample(copies, 2) for each in self.positions}
            return tuple({key: two[side][key] for key, two in runs.items()} for side in (0, 1))

        for label, pairs in (
            ("whole", list(combinations(copies, 2))),
            ("mixed", [mixed() for _ in range(DRAWS)]),
        ):
            found = [scores.difference(self.positions, *pair) for pair in pairs]
            wrong = sum(each.low > 0 or each.high < 0 for each in found)
            print(
                f"{name} was called different from itself in {wrong} of {len(found)} pairs of {label} runs."
            )


def needed(gap: float, error: float) -> float:
    """How many trials, each with this standard error, it takes to find the gap."""
    return ((Z_TEST + Z_POWER) * error / gap) ** 2 if gap else math.inf


def main() -> None:
    parser = make_parser(__doc__, quick=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--engine", choices=("lite", "openra"), default="lite")
    given = parser.parse_args()
    players = ON_OPENRA if given.engine == "openra" else HELD_OUT
    rounds = 1 if given.quick or given.engine == "openra" else suite.DEFAULT_ROUNDS
    study = Study(given.engine, rounds, given.out)
    study.order_and_skills(players[:2] if given.quick else players)
    if given.engine == "openra":
        return
    copies, game_count = (2, 3) if given.quick else (COPIES, CLOSE_GAMES)
    study.turns_to_separate(copies, game_count)
    for name in CLOSE_PAIR:
        study.false_differences(name, copies)
    for name in SCRIPTS[:1] if given.quick else SCRIPTS:
        print(f"{name}: {scores.score(study.positions, study.bench(name))}")


if __name__ == "__main__":
    run(main)
