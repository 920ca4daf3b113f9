"""Ties `rules_hash` to how games really go, on every platform."""

from decision_ra.engines.lite.backend import GOLDEN_HASH
from decision_ra.system.text import digest
from tests.lite.stage import Stage, melee


def test_the_golden_games_end_as_they_did(tmp_path):
    hashes = []
    for map_name, west, east, ticks in (
        ("fords", "normal", "medium", 13_000),
        ("passes", "easy", "beginner", 13_000),
    ):
        with Stage(tmp_path, 1, map_name, a=west, b=east) as stage:
            stage.run(ticks)
            hashes.append(stage.standing.state_hash)
    with Stage(tmp_path, 1) as stage:
        hashes += [stage.standing.state_hash for _ in melee(stage, (1, 2), ticks=3000)]
    found = digest(" ".join(hashes))
    assert found == GOLDEN_HASH, f"Games now go differently. If that is meant, set GOLDEN_HASH to {found!r}."
