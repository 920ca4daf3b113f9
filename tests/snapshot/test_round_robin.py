"""runbooks/round_robin.py against the stand-in for Jetty."""

import json
import subprocess
import sys
import threading

import pytest

from runbooks import round_robin
from tests.snapshot.jetty_server import COLLECTION, TOKEN, Fault, JettyServer, zip_of
from tests.snapshot.runbook import CHECK, LAUNCH, SUPERVISE, TEXT, Agent

TWO = ("--player", "script:rush", "--player", "cpu:easy")
THREE = (*TWO, "--player", "script:idle")
FIRST, SECOND = "r01_script-rush_vs_cpu-easy", "r01_cpu-easy_vs_script-rush"


@pytest.fixture
def jetty(monkeypatch):
    monkeypatch.setenv("JETTY_TOKEN", TOKEN)
    monkeypatch.setattr(round_robin, "MAX_ERRORS", 4)
    with JettyServer() as server:
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "cup"


@pytest.fixture
def common(jetty, out):
    return ["--api", jetty.url, "--collection", COLLECTION, "--out", str(out), "--poll", "0"]


@pytest.fixture
def play(common, capsys):
    """Runs the script, and returns its exit code and all that it printed."""
    return lambda *arguments: (round_robin.main([*common, *arguments]), "".join(capsys.readouterr()))


def game_ids(jetty):
    return [variables["game_id"] for variables in jetty.launched]


def zips(out):
    return sorted(path.stem for path in out.glob("*.zip"))


def test_it_plays_swapped_pairs_and_a_rerun_adds_only_new_games(jetty, play, out):
    settings = ("--seed", "7", "--map", "x", "--map", "y", "--factions", "russia,england", "--jobs", "3")
    code, text = play(*TWO, *settings, "--max-cost-per-game", "2.5")
    assert code == 0
    assert text.startswith("2 of 2 games are to be launched, and their players cost at most about $5.00.")
    assert play(*TWO, *settings)[1].startswith("0 of 2 games")

    more = ("--player", "sonnet5", "--player", "cpu:easy|Renamed", "--player", "script:rush", "--rounds", "2")
    assert play(*more, *settings, "--max-cost-per-game", "1")[1].startswith("10 of 12 games")
    assert zips(out) == sorted(game_ids(jetty))
    assert jetty.most_in_flight == 3
    shared = ("seed", "map", "factions", "max_ticks", "max_cost")
    for one, other in zip(jetty.launched[::2], jetty.launched[1::2], strict=True):
        assert (one["player_a"], one["player_b"]) == (other["player_b"], other["player_a"])
        assert [one[name] for name in shared] == [other[name] for name in shared]
        assert (one["seed"], one["map"]) == {"r01": ("7", "x"), "r02": ("8", "y")}[one["game_id"][:3]]
        assert all(f"{{{{{name}}}}}" in TEXT for name in one.keys() - {"launch_id"})
    assert not [path for path in out.iterdir() if TOKEN.encode() in path.read_bytes()]


@pytest.mark.slow
def test_games_that_the_runbook_plays_are_rated_from_the_downloads(jetty, play, sandbox, out):
    def follow_the_runbook(variables):
        folder = sandbox.folder / variables["game_id"]
        folder.mkdir()
        sandbox.env["TMPDIR"] = str(folder)
        agent = Agent(sandbox, **variables | {"results_dir": str(folder / "results")})
        agent.run(CHECK, lambda block: block.replace("decision-ra doctor ||", "true ||"))
        agent.run(LAUNCH, lambda block: block.replace("play launch", "play launch --no-video"))
        agent.run(SUPERVISE)
        saved = folder.glob("results/*.*")
        return "completed", {f"1a2b.run.0000.app--results--{path.name}": path.read_bytes() for path in saved}

    jetty.play = follow_the_runbook
    assert play("--player", "script:rush|Ann's $bot", "--player", "script:idle", "--max-ticks", "30")[0] == 0
    sandbox.shell("decision-ra rate cup --out rated")
    players = json.loads((sandbox.folder / "rated/ratings.json").read_text())["players"]
    assert {player["name"]: player["games"] for player in players} == {"Ann's $bot": 2, "script:idle": 2}


@pytest.mark.parametrize("status", [None, 200, 408, 502, 524])
def test_a_launch_with_an_unclear_answer_is_found_in_the_list(jetty, play, out, status):
    jetty.faults["launch"] += [None, None, Fault(status, acts=True)]
    jetty.faults["list"].append(Fault(503))
    assert play(*THREE)[0] == 0
    assert len(zips(out)) == len(jetty.runs) == 6


def test_an_unclear_launch_that_is_not_listed_waits_for_the_user(jetty, play, out):
    jetty.faults["launch"].append(Fault(502))
    for _ in range(2):
        code, text = play(*TWO, "--jobs", "1")
        assert (code, jetty.launched) == (1, [])
    launch_id = text.partition("--relaunch ")[2].split()[0]
    for _ in range(2):
        assert play(*TWO, "--relaunch", launch_id)[0] == 0
    assert game_ids(jetty) == [FIRST, SECOND]


def test_a_zip_that_the_user_saved_settles_an_unclear_launch(jetty, play, out):
    jetty.faults["launch"].append(Fault(524, acts=True))
    jetty.faults["list"] += [Fault(404)] * 9
    assert f"save its zip as {out / FIRST}.zip" in play(*TWO)[1]
    (out / f"{FIRST}.zip").write_bytes(zip_of({"result.json": "{}"}))
    assert play(*TWO)[0] == 0
    assert game_ids(jetty) == [FIRST, SECOND]


def test_a_second_copy_is_refused_and_a_killed_launch_is_not_repeated(jetty, play, common, out):
    arrived, killed = threading.Event(), threading.Event()
    jetty.on_launch = lambda: (arrived.set(), killed.wait(60))
    jetty.faults["launch"].append(Fault(None, acts=True))
    with subprocess.Popen([sys.executable, round_robin.__file__, *common, *TWO]) as first:
        try:
            assert arrived.wait(60)
            code, text = play(*TWO)
        finally:
            first.kill()
            killed.set()
    assert code == 2 and "Another copy" in text
    with (out / "launches.jsonl").open("a") as log:
        log.write('{"game_id": "torn')
    assert play(*TWO)[0] == 0
    assert game_ids(jetty) == [FIRST, SECOND]


def test_a_refusal_is_no_launch(jetty, play, common, monkeypatch):
    code, text = play(*TWO, "--task", "misspelt")
    assert code == 2 and "404" in text
    monkeypatch.setenv("JETTY_TOKEN", "mlc_wrong_token")
    code, text = play(*TWO)
    assert code == 2 and "401" in text and "mlc_wrong_token" not in text
    monkeypatch.setenv("JETTY_TOKEN", TOKEN)
    with JettyServer() as closed:
        pass
    assert round_robin.main(["--api", closed.url, *common[2:], *TWO]) == 1
    jetty.faults["launch"].append(Fault(429))
    assert play(*TWO)[0] == 0
    assert sorted(game_ids(jetty)) == [SECOND, FIRST]


def test_passing_errors_are_survived_and_only_whole_zips_are_kept(jetty, play, out):
    jetty.faults["poll"] += [Fault(404), Fault(None), Fault(200), Fault(200, b"[]"), Fault(429), Fault(524)]
    whole = zip_of({"result.json": "unchanged"})
    broken = [b"<html>", whole[:-9], whole.replace(b"unchanged", b"different"), b""]
    jetty.faults["download"] += [Fault(200, body) for body in broken * 2]
    assert play(*TWO)[0] == 1
    assert not list(out.glob("*zip"))
    assert play(*TWO)[0] == 0
    assert len(zips(out)) == len(jetty.runs) == 2


@pytest.mark.parametrize(
    ("status", "files"),
    [("failed", {"run.log": "x"}), ("completed", {"run.log": "x"}), ("cancelled", {}), ("archived", {})],
)
def test_a_run_without_a_finished_game_is_reported_and_not_launched_again(jetty, play, out, status, files):
    finish = jetty.play
    jetty.play = lambda variables: (status, files) if variables["game_id"] == FIRST else finish(variables)
    for _ in range(2):
        code, text = play(*TWO)
        assert code == 1 and f"({status}) has no finished game" in text
    assert game_ids(jetty) == [FIRST, SECOND]
    jetty.play = finish
    assert play(*TWO, "--relaunch", jetty.launched[0]["launch_id"])[0] == 0
    assert game_ids(jetty) == [FIRST, SECOND, FIRST]
    assert len(zips(out)) == 2 + bool(files)


def test_launching_stops_when_every_game_fails(jetty, play):
    jetty.play = lambda variables: ("failed", {})
    code, text = play(*THREE, "--jobs", "1")
    assert (code, len(jetty.runs), text.count("was not launched")) == (1, 3, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--player", "sonet5"), "Did you mean 'sonnet5'"),
        (("--player", "sonnet5"), "--max-cost-per-game"),
        (("--player", "script:rush|Twin"), "one player"),
        (("--player", "remote"), "remote"),
        (("--player", f"script:idle|{TOKEN}"), "API key"),
        (("--map", "two\nlines"), "control character"),
        (("--factions", "russia"), "two names"),
        (("--max-cost-per-game", "nan"), "above 0"),
        (("--jobs", "0"), "--jobs"),
        (("--relaunch", "nothing"), "no launch"),
    ],
)
def test_bad_input_is_refused_before_any_launch(jetty, play, arguments, message):
    code, text = play(*TWO, *arguments)
    assert (code, jetty.launched) == (2, [])
    assert message in text


def test_a_folder_keeps_its_settings_and_a_dry_run_launches_nothing(jetty, play, monkeypatch):
    play(*TWO)
    assert "began with --seed 1" in play(*THREE, "--seed", "2")[1]
    assert "began with --map left out" in play(*THREE, "--map", "x")[1]
    assert "began with --task decision-ra" in play(*THREE, "--task", "other")[1]
    monkeypatch.delenv("JETTY_TOKEN")
    assert "JETTY_TOKEN" in play(*THREE)[1]
    assert play(*THREE, "--dry-run")[1].startswith("4 of 6 games")
    assert len(jetty.runs) == 2


def test_handicaps_follow_the_players_and_factions_rotate(jetty, play):
    factions = ("--factions", "russia,england", "--factions", "random,random", "--rounds", "2")
    assert play(*TWO, *factions, "--handicap", "0,20")[0] == 0
    assert [each["handicap"] for each in jetty.launched] == ["0,20", "20,0"] * 2
    assert [each["factions"] for each in jetty.launched[::2]] == ["russia,england", "random,random"]
    assert not any("handicap" in each["player_a"] for each in jetty.launched)
    assert "Give --handicap again" in play(*TWO, *factions)[1]
    with pytest.raises(SystemExit, match="2"):
        play(*TWO, *factions, "--handicap", "0,20", "--handicap", "0,10")
