import json
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.records.batch_folder import read_batch
from tests.support.games import ROOT, read

RECORDED = read("tournament.json", ROOT / "tests/fixtures/tournament-v1")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"anchor": "nobody"}, "its anchor is not one of its players"),
        ({"labels": {}}, "is missing"),
        ({"labels": dict.fromkeys(RECORDED["labels"], "../x")}, "folder"),
        ({"labels": dict.fromkeys(RECORDED["labels"], "x")}, "the same label"),
        ({"players": dict([RECORDED["players"].copy().popitem()])}, "fewer than two players"),
        (
            {"players": {key: {"kind": "agent", "spec": "x", "name": "x"} for key in RECORDED["players"]}},
            "needs a command",
        ),
        ({"ground": RECORDED["ground"] | {"maps": []}}, "maps"),
        ({"rounds": 0}, "rounds"),
    ],
)
def test_a_damaged_tournament_json_is_refused(change, words):
    Path("tournament.json").write_text(json.dumps(RECORDED | change))
    with pytest.raises(Refused, match=rf"tournament\.json is damaged \(.*{words}"):
        read_batch(Path())
