"""What holds whatever the orders are."""

from collections import Counter

import pytest

from decision_ra.engines.lite.grid import mask_of
from decision_ra.engines.lite.maps import TITLES
from decision_ra.game.standing import by_score
from studies.staging import plot
from tests.lite.stage import Monkey, Stage, melee, mirror
from tests.support.marks import slow_but_the_first

MAPS = list(TITLES)


def assert_sound(stage):
    types, plots, walls, units = stage.rules.actors, Counter(), set(), {}
    for player in (stage.a, stage.b):
        view = player.view
        assert view.credits >= view.stored >= 0
        assert view.stored <= view.storage
        for actor in view.own:
            assert 1 <= actor.health <= 100
            if types[actor.type].is_structure:
                cells = plot(types[actor.type], actor.cell)
                plots.update(cells)
                left, top = actor.cell
                walls |= {(x, y) for x, y in cells if types[actor.type].footprint[y - top][x - left] == "x"}
            else:
                units.setdefault(actor.cell, []).append((player.slot, types[actor.type].category))
    assert set(plots.values()) <= {1}
    assert all(stage.map.terrain[y][x] == "." for x, y in plots)
    for cell, sharing in units.items():
        assert stage.map.is_passable(cell)
        assert cell not in walls
        assert len(sharing) == 1 or (len(sharing) <= 5 and set(sharing) == {(sharing[0][0], "infantry")})
    ore = stage.world.ore
    assert min(ore.bales.values()) >= 0
    assert ore.mask == mask_of(cell for cell, bales in ore.bales.items() if bales)


@pytest.mark.parametrize("seed", slow_but_the_first(0, 1, 2, 3))
def test_a_melee_under_random_orders_stays_sound(tmp_path, seed):
    with Stage(tmp_path, seed) as stage:
        for monkeys in melee(stage, (seed, seed + 100), ticks=3000):  # noqa: B007
            assert_sound(stage)
        assert len(monkeys[0].accepted | monkeys[1].accepted) >= 14
        assert stage.a.stats.value_destroyed + stage.b.stats.value_destroyed > 2000


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_random_orders_against_the_cpu_stay_sound_and_replay_to_the_same_hash(tmp_path, seed):
    with Stage(tmp_path, seed, MAPS[seed], b="normal") as stage:
        monkey = Monkey(stage.a, seed)
        while stage.tick < 12_000 and not stage.standing.eliminated:
            monkey.play()
            stage.run(131)
            assert_sound(stage)
        stage.engine.finish("b", stage.replay)
    playback = stage.backend.play_back(stage.replay, stage.tick)
    assert (playback.in_sync, playback.state_hash) == (True, stage.standing.state_hash)


def picture(stage, slot):
    """A side's state as if it were the west."""
    player = getattr(stage, slot)

    def cell(actor):
        width = len((stage.rules.actors[actor.type].footprint or "x")[0])
        return actor.cell if slot == "a" else mirror(actor.cell, width)

    return player.stats, sorted((actor.type, cell(actor), actor.health) for actor in player.view.own)


@pytest.mark.parametrize("map_name", MAPS)
@pytest.mark.slow
def test_swapping_the_sides_and_their_luck_gives_the_mirror_image(tmp_path, map_name):
    with (
        Stage(tmp_path, 7, map_name, a="normal", b="medium") as first,
        Stage(tmp_path, 7, map_name, a="medium", b="normal", luck_swapped=True) as second,
    ):
        for stage in (first, second):
            stage.run(14_000)
        assert first.a.stats.value_destroyed > 2000
        assert (picture(first, "a"), picture(first, "b")) == (picture(second, "b"), picture(second, "a"))


@pytest.mark.parametrize("seed", slow_but_the_first(0, 1, 2))
def test_a_mirrored_melee_ends_as_the_mirror_image(tmp_path, seed):
    with Stage(tmp_path, seed) as first, Stage(tmp_path, seed, luck_swapped=True) as second:
        for _ in zip(melee(first, (seed, 50), 2000), melee(second, (50, seed), 2000), strict=True):
            assert (picture(first, "a"), picture(first, "b")) == (picture(second, "b"), picture(second, "a"))


def test_the_coin_that_settles_contested_cells_is_fair(stage):
    first = Counter()
    for stage.world.seed in range(100):
        for stage.world.tick in range(2, 20_000, 200):
            first[stage.world.in_turn()[0].slot] += 1
    assert 4800 < first["a"] < 5200


@pytest.mark.slow
def test_different_seeds_give_different_games(tmp_path):
    outcomes = set()
    for seed in range(5):
        with Stage(tmp_path, seed, a="normal", b="normal") as stage:
            stage.run(4000)
            outcomes.add(tuple(picture(stage, "a")[1]))
    assert len(outcomes) == 5


@pytest.mark.parametrize(
    ("weaker", "stronger"), [("beginner", "easy"), ("easy", "medium"), ("medium", "normal")]
)
@pytest.mark.slow
def test_each_cpu_level_beats_the_one_below(tmp_path, weaker, stronger):
    with Stage(tmp_path, 1, a=weaker, b=stronger) as stage:
        stage.run(20_000)
        assert by_score(stage.standing).winner_slot == "b"
