import pytest

from decision_ra.engines.lite.grid import HEIGHT, INLAND, WIDTH, coordinates
from decision_ra.engines.lite.maps import TITLES, load_map
from decision_ra.engines.lite.paths import Routes
from tests.lite.stage import mirror


@pytest.fixture(params=TITLES)
def lite_map(request):
    return load_map(request.param)


def test_a_map_is_symmetric_and_closed(lite_map):
    assert [len(row) for row in lite_map.scenery] == [WIDTH] * HEIGHT
    assert all(row == row[::-1] for row in lite_map.scenery)
    assert lite_map.public.starts["b"] == mirror(lite_map.public.starts["a"])
    bales = {coordinates(cell): count for cell, count in lite_map.bales.items()}
    assert bales == {mirror(cell): count for cell, count in bales.items()}
    assert not lite_map.passable & ~INLAND


def test_all_open_ground_can_be_reached(lite_map):
    assert Routes(lite_map.passable, 1).region(lite_map.starts["a"]) == lite_map.passable


def test_a_map_has_contested_ore_and_a_line_of_chokepoints(lite_map):
    assert sum(abs(x - WIDTH // 2) < 6 for x, _ in lite_map.public.ore) >= 40
    open_cells = [
        sum(lite_map.public.is_passable((x, y)) for y in range(HEIGHT)) for x in range(20, WIDTH // 2)
    ]
    assert min(open_cells) < 0.65 * HEIGHT
