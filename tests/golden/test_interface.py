"""Fails whenever what a player sees or can do changes while INTERFACE_VERSION stays the same."""

import difflib

import pytest

from tests.golden import record


@pytest.mark.parametrize("scenario", record.SCENARIOS)
def test_players_are_told_what_this_interface_version_recorded(scenario):
    assert record.FOLDER.exists(), f"This interface version has no golden files. Run `{record.UPDATE}`."
    changes = []
    for name, text in scenario().items():
        recorded = (record.FOLDER / name).read_text(encoding="utf-8")
        diff = difflib.unified_diff(recorded.split("\n"), text.split("\n"), name, "now", n=1, lineterm="")
        changes += list(diff)[:40]
    if changes:
        advice = (
            "What a player sees or can do has changed. If you meant that, raise INTERFACE_VERSION in "
            f"decision_ra/commander/__init__.py and run `{record.UPDATE}`."
        )
        pytest.fail("\n".join([advice, *changes]), pytrace=False)


def test_a_recorded_version_is_not_rewritten():
    with pytest.raises(SystemExit, match="Raise INTERFACE_VERSION"):
        record.main()
