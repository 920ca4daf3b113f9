import pytest

from decision_ra.engines.lite.grid import HEIGHT, INLAND, WIDTH, coordinates
from decision_ra.engines.lite.maps import TITLES, load_land
from decision_ra.engines.lite.paths import Routes
from tests.lite.stage import mirror


@pytest.fixture(params=TITLES)
def land(request):
    return load_land(request.param)


def test_a_map_is_symmetric_and_closed(land):
    assert [len(row) for row in land.scenery] == [WIDTH] * HEIGHT
    assert all(row == row[::-1] for row in land.scenery)
    assert land.public.starts["b"] == mirror(land.public.starts["a"])
    bales = {coordinates(cell): count for cell, count in land.bales.items()}
    assert bales == {mirror(cell): count for cell, count in bales.items()}
    assert not land.passable & ~INLAND


def test_all_open_ground_can_be_reached(land):
    assert Routes(land.passable, 1).region(land.starts["a"]) == land.passable


def test_a_map_has_contested_ore_and_a_line_of_chokepoints(land):
    assert sum(abs(x - WIDTH // 2) < 6 for x, _ in land.public.ore) >= 40
    open_cells = [sum(land.public.is_passable((x, y)) for y in range(HEIGHT)) for x in range(20, WIDTH // 2)]
    assert min(open_cells) < 0.65 * HEIGHT
