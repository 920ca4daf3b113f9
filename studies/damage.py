"""Fires every weapon at targets that stand still, and compares the damage with what the prompt states.

python -m studies.damage
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from decision_ra.commander.combat import attack_table, damage_table, splash
from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from decision_ra.game.rules import ActorType, Rules
from studies.command import make_parser, run
from studies.firing_range import FiringRange, Target
from studies.staging import Game

TOLERANCE = 0.15
SHORE_MAP = "polar-disorder"
"""It has water beside a's base."""


def stated(kind: ActorType) -> dict[Target, float]:
    """Damage a second, or of one attack. What blows itself up can be aimed only at a building."""
    if kind.suicide_blast:
        return {"building": attack_table(kind)["building"]}
    table = attack_table(kind) if kind.ammo else damage_table(kind)
    figures: dict[Target, float] = dict(table.items())
    return figures | ({"crowd": crowd} if (crowd := splash(kind)) else {})


def shooters(rules: Rules) -> list[str]:
    made = {item for faction in rules.factions.values() for item in faction.tech}
    return sorted(item for item in made if stated(rules.actors[item]))


def compare(
    backend: Backend, rules: Rules, item: str, folder: Path, seed: int
) -> Iterator[tuple[Target, float, float]]:
    """Each target with the stated and the measured figure."""
    kind = rules.actors[item]
    faction = next(name for name, each in rules.factions.items() if item in each.tech)
    map_name = SHORE_MAP if kind.category == "ship" else None
    for enemy in [name for name in ("russia", "england") if name in rules.factions]:
        # Only helicopters stand still in the air.
        if figures := {t: told for t, told in stated(kind).items() if (t == "air") == (enemy == "england")}:
            with Game(backend, folder, seed, map_name, [faction, enemy]) as game:
                firing_range = FiringRange(game, item)
                for target, told in figures.items():
                    yield target, told, firing_range.measure(target)


def rules_of(backend: Backend, folder: Path) -> Rules:
    with Game(backend, folder) as game:
        return game.rules


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--engine", choices=("lite", "openra"), default="openra")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("shooters", nargs="*", help="item ids (default: all that do damage)")
    options = parser.parse_args()
    backend, errors = load_backend(options.engine), []
    print("| Shooter | Target | Stated | Measured | Difference |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        rules = rules_of(backend, Path(folder))
        if unknown := set(options.shooters) - set(shooters(rules)):
            parser.error(f"{min(unknown)} is not one of: {', '.join(shooters(rules))}")
        for item in options.shooters or shooters(rules):
            for target, told, measured in compare(backend, rules, item, Path(folder), options.seed):
                errors.append(measured / told - 1)
                print(f"| `{item}` | {target} | {told} | {measured:.5g} | {errors[-1]:+.0%} |", flush=True)
    close = sum(abs(error) <= TOLERANCE for error in errors)
    print(f"\n{close} of {len(errors)} are within {TOLERANCE:.0%}.")


if __name__ == "__main__":
    run(main)
