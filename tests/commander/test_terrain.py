from hypothesis import given
from hypothesis import strategies as st

from decision_ra.commander.terrain import UNREACHED, Terrain, neighbours
from decision_ra.game.map import GameMap
from tests.commander.stage import walk

WIDTH, HEIGHT = 9, 7
CELLS = st.sets(st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1)), max_size=15)


@given(rocks=CELLS, sources=CELLS, avoid=CELLS, limit=st.integers(0, 40), wide=st.booleans())
def test_distances_agree_with_a_plain_search(rocks, sources, avoid, limit, wide):
    rows = ["".join("#" if (x, y) in rocks else "." for x in range(WIDTH)) for y in range(HEIGHT)]
    starts = {"a": (0, 0), "b": (WIDTH - 1, 0)}
    terrain = Terrain(
        GameMap(name="", terrain=rows, bounds=(0, 0, WIDTH, HEIGHT), starts=starts, ore=()), "a"
    )
    ground = {cell for cell in terrain.ground if not wide or terrain.ground.issuperset(neighbours(cell))}
    expected = walk(list(sources)[:2], ground - avoid, limit)
    found = terrain.distances(list(sources)[:2], limit, avoid, wide=wide)
    for cell in [(x, y) for x in range(-2, WIDTH + 2) for y in range(-2, HEIGHT + 2)]:
        assert (cell in found, found[cell]) == (cell in expected, expected.get(cell, UNREACHED))
