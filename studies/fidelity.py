"""Plays one opening and eight fights on lite and on OpenRA, by ordinary orders, and compares them.

python -m studies.fidelity
"""

import math
import tempfile
from collections import Counter
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from decision_ra.game.base import Cell
from decision_ra.game.map import CLEAR, GameMap
from decision_ra.game.observation import OwnActor
from decision_ra.game.setup import EngineName
from studies.command import make_parser, run
from studies.staging import Game, Player

Army = dict[str, int]

ENGINES: tuple[EngineName, ...] = ("lite", "openra")
OPENING = ("powr", "barr", "proc", "weap", "powr", "proc", "fix", "dome", "apwr", "stek")
MOST_ERROR = 0.10
# The sides of each fight cost about the same.
FIGHTS = (
    ({"e1": 10}, {"e2": 6}),
    ({"e1": 12}, {"3tnk": 1}),
    ({"3tnk": 2}, {"e3": 8}),
    ({"3tnk": 3}, {"4tnk": 2}),
    ({"apc": 2}, {"ftrk": 3}),
    ({"e4": 4}, {"e1": 8, "dog": 2}),
    ({"ttnk": 2}, {"3tnk": 2, "e1": 4}),
    ({"3tnk": 2, "e1": 6, "e3": 2}, {"v2rl": 1, "apc": 2, "e3": 3}),
)
LEAST_AGREED = 7
ARENA = (17, 5)
ARENA_FROM_STARTS = 16
FIGHT_TICKS = 3000


def opening_ticks(game: Game) -> list[int]:
    """When each building is ready, each being ordered as soon as the one before is placed."""
    game.a.deploy()
    ticks = []
    for item in OPENING:
        game.a.prepare(item)
        ticks.append(game.tick)
        game.a.place(item)
    return ticks


def find_arena(game_map: GameMap) -> Cell:
    """The middle of the stretch of bare ground that is most nearly halfway between the starts."""
    ore, (width, height) = set(game_map.ore), ARENA
    bare = {
        (x, y)
        for y, row in enumerate(game_map.terrain)
        for x, mark in enumerate(row)
        if mark == CLEAR and (x, y) not in ore
    }
    box = [(x - width // 2, y - height // 2) for x in range(width) for y in range(height)]
    middles = [(x, y) for x, y in sorted(bare) if all((x + dx, y + dy) in bare for dx, dy in box)]
    gaps = {cell: sorted(math.dist(cell, start) for start in game_map.starts.values()) for cell in middles}
    return min(
        (cell for cell in middles if gaps[cell][0] >= ARENA_FROM_STARTS), key=lambda cell: gaps[cell][1]
    )


def muster(player: Player, army: Army) -> list[OwnActor]:
    player.deploy()
    player.build("powr", "proc")
    units = []
    for item, count in army.items():
        for building in player.missing(item):
            player.build_with_power(building)
        units += player.train(item, count)
    player.order("stance", units, stance="hold_fire")
    return units


def line_up(player: Player, units: list[OwnActor], middle: Cell) -> None:
    """In ranks of five cells, each vehicle or pair of soldiers in its own."""
    back = -1 if player.slot == "a" else 1
    places = [
        (middle[0] + back * (ARENA[0] // 2 - 2 + rank), middle[1] + file)
        for rank in range(3)
        for file in (0, -1, 1, -2, 2)
    ]
    halves = 0
    for unit in sorted(units, key=lambda unit: player.game.rules.actors[unit.type].category == "infantry"):
        player.order("move", [unit], cell=places[halves // 2])
        halves += 1 if player.game.rules.actors[unit.type].category == "infantry" else 2


def strength(player: Player, units: list[OwnActor]) -> int:
    """What is left of an army, in credits."""
    alive = player.survivors(units)
    return sum(player.game.rules.actors[unit.type].cost * unit.health // 100 for unit in alive)


def fight(game: Game, west: Army, east: Army) -> list[int]:
    """What each side has left after they have walked into each other."""
    armies = {game.a: muster(game.a, west), game.b: muster(game.b, east)}
    middle = find_arena(game.map)
    for player, units in armies.items():
        line_up(player, units, middle)
    game.run(50)
    game.until(lambda: all(p.are_idle(armies[p]) for p in armies), every=100)
    for player, units in armies.items():
        player.order("stance", units, stance="defend")
        beyond = middle[0] + (ARENA[0] // 2) * (1 if player.slot == "a" else -1)
        player.order("attack_move", units, cell=(beyond, middle[1]))
    end = game.tick + FIGHT_TICKS
    game.until(lambda: game.tick >= end or not all(strength(p, armies[p]) for p in armies))
    return [strength(player, units) for player, units in armies.items()]


def compare_openings(backends: list[Backend], folder: Path) -> bool:
    ticks = []
    for backend in backends:
        with Game(backend, folder) as game:
            ticks.append(opening_ticks(game))
    print("| Building | Lite | OpenRA | Difference |\n|---|---|---|---|")
    errors: list[float] = [lite / real - 1 for lite, real in zip(*ticks, strict=True)]
    for item, lite, real, error in zip(OPENING, *ticks, errors, strict=True):
        print(f"| `{item}` | {lite} | {real} | {error:+.1%} |", flush=True)
    return max(map(abs, errors)) <= MOST_ERROR


def compare_fights(backends: list[Backend], folder: Path, seeds: range) -> bool:
    print("\n| West | East | Lite | OpenRA |\n|---|---|---|---|")
    agreed = 0
    for armies in FIGHTS:
        verdicts = [verdict(backend, folder, armies, seeds) for backend in backends]
        agreed += verdicts[0][0] == verdicts[1][0]
        names = [", ".join(f"{count} `{item}`" for item, count in army.items()) for army in armies]
        print(f"| {' | '.join(names + [text for _, text in verdicts])} |", flush=True)
    print(f"\nThe same side wins {agreed} of {len(FIGHTS)} fights.")
    return agreed >= LEAST_AGREED


def verdict(backend: Backend, folder: Path, armies: tuple[Army, Army], seeds: range) -> tuple[str, str]:
    """The side that wins most often, and a line about it."""
    wins, left = Counter[str](), Counter[str]()
    for seed in seeds:
        with Game(backend, folder, seed) as game:
            west, east = fight(game, *armies)
        winner = "west" if west > east else "east" if east > west else "neither"
        wins[winner] += 1
        left[winner] += max(west, east)
    winner, count = wins.most_common(1)[0]
    return winner, f"{winner} {count} of {len(seeds)}, {left[winner] // count} left"


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how often each fight is fought (default 1)")
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    backends = [load_backend(name) for name in ENGINES]
    with tempfile.TemporaryDirectory() as folder:
        held = [compare_openings(backends, Path(folder)), compare_fights(backends, Path(folder), seeds)]
    return 0 if all(held) else 1


if __name__ == "__main__":
    run(main)
