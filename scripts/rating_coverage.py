"""Prints the table in docs/ratings.md: how often a 95% interval holds the true rating, by simulation."""

from itertools import combinations

from decision_ra.tournament.rating.simulate import Assumptions, simulate

INTERVALS = 1600
SCENARIOS = {
    "Close field": Assumptions(spread=100),
    "Wide field": Assumptions(spread=350),
    "Uneven maps": Assumptions(spread=150, west_edge=100, repeat_chance=0.5),
}
SCHEDULES = {
    "2 players, 5 rounds": [(0, 1)] * 5,
    "2 players, 20 rounds": [(0, 1)] * 20,
    "4 players, 4 rounds": list(combinations(range(4), 2)) * 4,
    "5 players and an anchor, 5 rounds": [(0, other) for other in range(1, 6)] * 5,
    "8 players, 1 round": list(combinations(range(8), 2)),
    "8 players, 4 rounds": list(combinations(range(8), 2)) * 4,
}


def main():
    print("| Schedule | Games |", " | ".join(SCENARIOS), "|")
    print("|---" * (2 + len(SCENARIOS)) + "|")
    for name, meetings in SCHEDULES.items():
        players = 1 + max(map(max, meetings))
        trials = (simulate(meetings, assumed, INTERVALS // players) for assumed in SCENARIOS.values())
        cells = (f"{trial.coverage:.1%}, ±{trial.half_width:.0f}" for trial in trials)
        print(f"| {name} | {2 * len(meetings)} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
