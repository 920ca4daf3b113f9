"""Measures what profiles are compared with when script:macro is not among the rated players.

    python -m studies.measure_baseline lite

It plays script:macro against itself on three maps, and rewrites decision_ra/results/baselines/ENGINE.json.
"""

import tempfile
from pathlib import Path

from decision_ra import play_match, read_game
from decision_ra.game.base import SLOTS
from decision_ra.records.ladder import MAPS
from decision_ra.results.baseline import BASELINE_SPEC, MEASURED_FOLDER, Baseline
from studies.command import make_parser, run

FIRST_SEED = 7001


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("engine", choices=MAPS)
    parser.add_argument("--games", type=int, default=3, help="each counts for both sides (default: 3)")
    given = parser.parse_args()
    maps, sides = MAPS[given.engine], []
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(given.games):
            out = Path(scratch, str(number))
            name, seed = maps[number % len(maps)], FIRST_SEED + number
            play_match(
                BASELINE_SPEC, BASELINE_SPEC, engine=given.engine, map=name, seed=seed, out=out, video=False
            )
            sides += [(read_game(out), slot) for slot in SLOTS]
        text = Baseline.of(sides).model_dump_json().replace("],[", "],\n[")
    (MEASURED_FOLDER / f"{given.engine}.json").write_text(text + "\n")


if __name__ == "__main__":
    run(main)
