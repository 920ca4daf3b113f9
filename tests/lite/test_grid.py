"""Sets of cells."""

from hypothesis import given
from hypothesis.strategies import integers

from decision_ra.engines.lite.grid import AREA, HEIGHT, WIDTH, cells_of, disc, middle, squared


@given(integers(0, 1024 * WIDTH - 1), integers(0, 1024 * HEIGHT - 1), integers(0, 14_000))
def test_a_disc_holds_the_cells_within_its_radius(x, y, radius):
    within = [cell for cell in range(AREA) if squared(middle(cell), (x, y)) <= radius**2]
    assert cells_of(disc(x, y, radius)) == within
