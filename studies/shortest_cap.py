"""Finds the shortest --max-ticks at which script:greedy loses to each of the given players.

    python -m studies.shortest_cap --engine openra script:macro cpu:normal

None of these players looks at the cap, so one game tells who would have won at every shorter cap.
"""

from decision_ra import Game
from decision_ra.game.base import SLOTS, Slot, opponent
from decision_ra.game.setup import EngineName
from decision_ra.game.standing import by_score
from studies.command import make_parser, run
from studies.games import FULL_GAME


def last_tick_unbeaten(engine: EngineName, spec: str, seed: int, slot: Slot) -> int:
    """The last turn at which greedy would not have lost, or FULL_GAME if it did not lose."""
    last = 0
    a, b = ("script:greedy", spec) if slot == "a" else (spec, "script:greedy")
    with Game(a, b, engine=engine, seed=seed, max_ticks=FULL_GAME) as game:
        while (verdict := game.step()) is None:
            if by_score(game.standing).winner_slot != opponent(slot):
                last = game.tick
        return last if verdict.winner_slot == opponent(slot) else FULL_GAME


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--engine", choices=("openra", "lite"), default="lite")
    parser.add_argument("--games", type=int, default=4, help="sides alternate (default: 4)")
    parser.add_argument("--first-seed", type=int, default=5001)
    given = parser.parse_args()
    for spec in given.specs:
        ticks = sorted(
            last_tick_unbeaten(given.engine, spec, given.first_seed + number, SLOTS[number % 2])
            for number in range(given.games)
        )
        most = ticks[given.games // 2]
        cap = f"{(most // 1000 + 1) * 1000} ticks" if most < FULL_GAME else f"no cap up to {FULL_GAME}"
        print(f"{spec}: greedy loses most games from {cap}. It was last unbeaten at {ticks}", flush=True)


if __name__ == "__main__":
    run(main)
