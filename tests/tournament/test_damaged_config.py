import json
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.tournament.config import read_config
from tests.support.games import ROOT, read

RECORDED = read("tournament.json", ROOT / "tests/fixtures/tournament-v1")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"anchor": "nobody"}, "its anchor is not one of its players"),
        ({"labels": {}}, "has no label"),
        ({"labels": dict.fromkeys(RECORDED["labels"], "../x")}, "has no label"),
        ({"labels": dict.fromkeys(RECORDED["labels"], "x")}, "the same label"),
        ({"players": {}}, "fewer than two players"),
        ({"players": {"x": {"kind": "agent", "spec": "agent:x", "name": "x"}}}, "needs a command"),
        ({"ground": RECORDED["ground"] | {"maps": []}}, "it has no map"),
        ({"rounds": 0}, "rounds"),
    ],
)
def test_a_damaged_tournament_json_is_refused(change, words):
    Path("tournament.json").write_text(json.dumps(RECORDED | change))
    with pytest.raises(Refused, match=rf"tournament\.json is damaged \(.*{words}"):
        read_config(Path())
