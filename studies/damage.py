"""Fires weapons at targets that stand still, and compares the damage with what the prompt states.

python -m studies.damage
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from decision_ra.commander.view import TargetClass
from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from studies.command import make_parser, run
from studies.firing_range import FiringRange, stated
from studies.staging import Game

# Each row is one game, so that the ore lasts: a faction, and its shooters with their targets.
GAMES = (
    ("russia", "e1:infantry e1:light e2:infantry e2:building e3:heavy e4:infantry e4:light dog:infantry"),
    ("russia", "apc:infantry ftrk:light 3tnk:infantry 3tnk:heavy v2rl:building ftur:heavy tsla:heavy"),
    ("russia", "tsla:infantry shok:light ttnk:heavy 4tnk:infantry 4tnk:building yak:heavy mig:building"),
    ("england", "pbox:infantry pbox:heavy gun:light jeep:light 1tnk:light 2tnk:heavy"),
    ("england", "arty:heavy arty:building e7:infantry mh60:heavy heli:building"),
)
CLOSE = 0.1


def compare(backend: Backend, folder: Path, games: Iterable[tuple[str, str]], seed: int) -> list[float]:
    """Prints a row for each shooter that the engine has, and returns the errors."""
    errors = []
    for faction, cases in games:
        if faction not in backend.factions():
            continue
        with Game(backend, folder, seed, factions=[faction]) as game:
            firing_range = FiringRange(game)
            for item, name in (case.split(":") for case in cases.split()):
                target = cast(TargetClass, name)
                if kind := game.rules.actors.get(item):
                    told, measured = stated(kind, target), firing_range.measure(item, target)
                    errors.append(measured / told - 1)
                    print(
                        f"| `{item}` | {target} | {told} | {measured:.0f} | {errors[-1]:+.0%} |", flush=True
                    )
    return errors


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--engine", choices=("lite", "openra"), default="openra")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--game", type=int, choices=range(1, len(GAMES) + 1), help="play only this one")
    options = parser.parse_args()
    games = [GAMES[options.game - 1]] if options.game else GAMES
    print("| Shooter | Target | Stated | Measured | Difference |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        errors = compare(load_backend(options.engine), Path(folder), games, options.seed)
    close = sum(abs(error) <= CLOSE for error in errors)
    print(f"\n{close} of {len(errors)} are within {CLOSE:.0%}.")


if __name__ == "__main__":
    run(main)
