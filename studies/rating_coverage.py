"""Simulates tournaments, and prints how often a 95% interval holds the true rating."""

from itertools import combinations

from decision_ra.ratings.simulate import Assumptions, simulate
from studies.command import make_parser, run

TOURNAMENTS = 1000
SEED = 1
SCENARIOS = {
    "Close field": Assumptions(spread=100),
    "Wide field": Assumptions(spread=350),
    "Uneven maps": Assumptions(spread=150, west_edge=100, repeat_chance=0.5),
    "Mirrored games": Assumptions(spread=150, repeat_chance=1),
}
SCHEDULES = {
    "2 players, 1 round": [(0, 1)],
    "2 players, 3 rounds": [(0, 1)] * 3,
    "2 players, 20 rounds": [(0, 1)] * 20,
    "A newcomer with 6 games against one of 4 veterans": [*combinations(range(4), 2)] * 3 + [(0, 4)] * 3,
    "A newcomer with 6 games against three of them": [*combinations(range(4), 2)] * 3
    + [(0, 4), (1, 4), (2, 4)],
    "5 players and an anchor, 5 rounds": [(0, other) for other in range(1, 6)] * 5,
    "8 players, 1 round": list(combinations(range(8), 2)),
    "12 players, 10 rounds": list(combinations(range(12), 2)) * 10,
}


def main() -> None:
    tournaments = 5 if make_parser(__doc__, quick=True).parse_args().quick else TOURNAMENTS
    print("| Schedule | Games |", " | ".join(SCENARIOS), "|")
    print("|---" * (2 + len(SCENARIOS)) + "|")
    for name, meetings in SCHEDULES.items():
        trials = (simulate(meetings, assumed, tournaments, SEED) for assumed in SCENARIOS.values())
        cells = ("<br>".join(f"{t.coverage:.1%}, ±{t.half_width:.0f}" for t in both) for both in trials)
        print(f"| {name} | {2 * len(meetings)} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    run(main)
