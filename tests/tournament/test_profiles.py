import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from decision_ra import play_match, read_game
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.engines.openra.setup.install import SUPPORTED
from decision_ra.game.order import RefusalCode
from decision_ra.match.audit.game import audit_game
from decision_ra.pages.loader import TEMPLATES
from decision_ra.ratings.rate import rate
from decision_ra.records.folder import write_record
from decision_ra.records.public import changed
from decision_ra.results.baseline import Baseline
from decision_ra.results.profile import PlayFigures
from tests.support.written import write_result

ROOT = Path(__file__).parents[2]
FLAWED = f"python:{ROOT}/tests/support/flawed.py"
MEETINGS = {
    "flawed": (f"{FLAWED}:Saver|Saver", f"{FLAWED}:Careless|Careless"),
    "sound": ("script:rush", "cpu:easy"),
    "baseline": ("script:macro", "cpu:easy"),
}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    root = tmp_path_factory.mktemp("profiles")
    for name, (a, b) in MEETINGS.items():
        play_match(a, b, engine="lite", seed=1, max_ticks=6000, video=False, out=root / name)
    return root


def profiles(*folders):
    ratings = rate(folders, Path("out"))
    return ratings, {player.name: player.profile for player in ratings.players}


def test_planted_flaws_are_flagged_and_sound_play_is_not(games):
    ratings, found = profiles(games / "flawed", games / "sound")
    assert (ratings.baseline.source, ratings.baseline.same_conditions) == ("measured", True)
    assert "hoarding" in found["Saver"].flaws
    assert found["Careless"].flaws == ["refusals"]
    assert found["script:rush"].flaws == found["cpu:easy"].flaws == []
    results = [result for turn in read_game(games / "flawed").turns for result in turn.rows["b"].results]
    codes = [result.code for result in results if not result.ok]
    assert found["Careless"].refusals == {code: codes.count(code) for code in codes}
    assert found["Careless"].refused == pytest.approx(len(codes) / len(results), abs=0.001)
    page = Path("out/leaderboard.html").read_text(encoding="utf-8")
    ranking = page[: page.index('id="profiles"')]
    assert "Hoards credits" in ranking and "Many commands refused" in ranking


def test_a_rush_attacks_early_and_a_cpus_queues_are_unknown(games):
    _, found = profiles(games / "sound")
    rush, cpu = found["script:rush"], found["cpu:easy"]
    assert 60 < rush.first_attack.seconds < 240 and 60 < rush.first_scouting.seconds < 240
    assert rush.baseline.first_attack.seconds is None
    assert 0 < rush.empty_queues < 1
    assert (cpu.empty_queues, cpu.first_scouting, cpu.first_attack, cpu.refused) == (None,) * 4
    credits = [turn.stats.credits for turn in read_game(games / "sound").series["b"]]
    assert cpu.idle_credits == pytest.approx(sum(credits) / len(credits), abs=0.001)


def test_macros_own_games_are_the_baseline_where_it_played(games):
    ratings, found = profiles(games)
    assert (ratings.baseline.source, ratings.baseline.games) == ("pool", 1)
    macro = found["script:macro"]
    assert macro.baseline == PlayFigures.model_validate(macro.model_dump())
    assert macro.flaws == [] and "hoarding" in found["Saver"].flaws


def test_the_measured_baselines_depend_on_the_length_of_the_game():
    for engine in ("lite", "openra"):
        short, long = (PlayFigures.of(Baseline.measured(engine).over([ticks])) for ticks in (2000, 20_000))
        assert 2 * short.income_per_minute < long.income_per_minute
        assert short.idle_credits > long.idle_credits
        assert Baseline.measured(engine).interface_version == INTERFACE_VERSION, (
            "Run python -m studies.measure_baseline."
        )
    assert Baseline.measured("lite").engine.rules_hash == load_backend("lite").info().rules_hash


@pytest.mark.parametrize(
    ("changes", "is_same"),
    [
        ({"version": SUPPORTED, "art": "real"}, True),
        ({"version": SUPPORTED}, True),
        ({"art": "real"}, True),
        ({}, False),
        ({"version": "release-20250330", "art": "real"}, False),
        ({"version": SUPPORTED, "lobby": {"fog": "False"}}, False),
    ],
)
def test_the_official_install_has_the_baselines_rules_under_another_hash(changes, is_same):
    game = write_result(Path("game"), "ann", "bob", engine="openra")
    engine = changed(Baseline.measured("openra").engine, rules_hash="other", **changes)
    write_record(game.config, changed(game.read_config(), engine=engine))
    assert rate([game.path], Path("out")).baseline.same_conditions == is_same
    assert ("other rules" in Path("out/leaderboard.html").read_text()) != is_same


def test_the_first_releases_games_give_what_their_logs_hold():
    ratings, found = profiles(ROOT / "tests/fixtures/tournament-v1")
    assert not ratings.baseline.same_conditions or ratings.baseline.source == "pool"
    for profile in found.values():
        assert profile.idle_credits > 0 and profile.counted_games > 0
        assert (profile.empty_queues, profile.first_scouting, profile.first_attack) == (None,) * 3


def test_verify_finds_an_edited_situation_or_count(games):
    shutil.copytree(games / "sound", "game")
    result, log = Path("game/result.json"), Path("game/decisions.jsonl")
    edited = json.loads(result.read_bytes())
    edited["players"]["a"]["play"]["credits"] = 0
    result.write_text(json.dumps(edited))
    log.write_bytes(log.read_bytes().replace(b'"attackers":0', b'"attackers":1', 1))
    differences = " ".join(audit_game(Path("game")).differences)
    assert "situation differs" in differences and "players.a.play.credits is 0" in differences


def test_the_page_can_define_every_cause_of_a_refusal():
    template = (TEMPLATES / "leaderboard/profiles.html").read_text(encoding="utf-8")
    assert [code for code in get_args(RefusalCode) if f'"{code}": "' not in template] == []
