"""A command replaces only what decision-ra wrote, and a refused one changes nothing."""

import json
import shutil
from pathlib import Path

import pytest

from decision_ra import Refused, Suspended
from decision_ra.export.run import export
from decision_ra.publish.run import publish
from decision_ra.records.output import hold_folder
from tests.support.folders import command, contents, succeed
from tests.support.games import play, read, resume
from tests.support.written import write_game

SCRIPTS = ["--player", "script:rush", "--player", "script:idle", "--max-ticks", 200]
COMMANDS = {
    "match": ["match", "--a", "script:idle", "--b", "script:idle", "--max-ticks", 200, "--no-video"],
    "fork": ["match", "--from", "cup/games/r01_script-idle_vs_script-rush", "--turn", 1, "--no-video"],
    "tournament": ["tournament", *SCRIPTS],
    "bench": ["bench", "--player", "script:idle"],
    "rate": ["rate", "cup"],
    "export": ["export", "cup"],
    "publish": ["publish", "cup"],
}
COMMANDS["forks"] = [*COMMANDS["fork"], "--repeat", 1]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    cup = tmp_path_factory.mktemp("played") / "cup"
    succeed("tournament", *SCRIPTS, "--engine", "lite", "--out", cup)
    return cup


@pytest.fixture(autouse=True)
def cup(played):
    shutil.copytree(played, "cup")


def refused(*arguments):
    before, run = contents(), command(*arguments)
    assert run.returncode == 2, run.stdout + run.stderr
    assert contents() == before
    return run.stderr


@pytest.mark.parametrize(
    ("name", "file"),
    [
        *(
            ("match", file)
            for file in ("report.html", "summary.md", "status.json", "result.json", "journal.jsonl")
        ),
        *(("fork", file) for file in ("report.html", "summary.md")),
        *(("forks", file) for file in ("status.json", "fork-01/summary.md")),
        *(
            ("tournament", file)
            for file in ("ratings.csv", "games/r01_script-idle_vs_script-rush/report.html")
        ),
        ("bench", "bench.html"),
        *(("rate", file) for file in ("ratings.json", "leaderboard.html")),
        *(("export", file) for file in ("games.csv", "chat.jsonl", "dtypes.json")),
        *(("publish", file) for file in ("index.html", "ratings.json")),
    ],
)
def test_a_file_of_the_users_is_not_replaced(name, file):
    (mine := Path("out", file)).parent.mkdir(parents=True)
    mine.write_text("Mine.")
    assert f"{mine} was not written by this command" in refused(*COMMANDS[name], "--out", "out")


@pytest.mark.parametrize("name", ["rate", "export", "publish", "match"])
def test_other_files_stay_and_its_own_are_replaced(name):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("Mine.")
    for _ in range(2):
        succeed(*COMMANDS[name], "--out", "out", *["--resume"] * (name == "match"))
    assert Path("out/notes.txt").read_text() == "Mine."
    assert {path.name for path in Path("out").rglob(".*")} <= {".nojekyll", ".huggingface.yaml"}


@pytest.mark.parametrize("name", ["match", "forks", "bench", "publish"])
def test_a_folder_holds_one_run(name):
    assert "cup holds a tournament" in refused(*COMMANDS[name], "--out", "cup")


@pytest.mark.parametrize("more", [[], ["--seed", "x"], ["--a", "nobody"], ["--max-ticks", 0]])
def test_a_match_that_is_refused_in_a_tournaments_folder_leaves_it_valid(more):
    refused("match", "--resume", "--out", "cup", *more)


def test_the_report_that_a_release_left_there_is_no_game():
    assert command("match", "--a", "nobody", "--out", "refusal").returncode == 2
    shutil.copy("refusal/validation_report.json", "cup")
    assert "2 verified, 0 failed, 0 could not be checked, 0 unfinished" in succeed("verify", "cup")


def test_a_runbooks_results_folder_gets_the_reason_and_then_takes_the_game():
    Path("results").mkdir()
    Path("results/run.log").write_text("== launch\n")
    assert command("match", "--a", "nobody", "--out", "results").returncode == 2
    assert "nobody" in read("validation_report.json", "results")["reason"]
    Path("results/summary.md").write_text("\n## Notes\n\nIt was refused once.\n")
    succeed(*COMMANDS["match"], "--out", "results")
    assert Path("results/summary.md").read_text().endswith("It was refused once.\n")


@pytest.mark.parametrize("how", ["another seed", "a log that does not replay"])
def test_a_refused_resume_changes_nothing(how):
    with pytest.raises(Suspended):
        play("script:rush", max_time=1e-3)
    log = Path("game/decisions.jsonl")
    if how != "another seed":
        log.write_text(log.read_text().replace('"state_hash":"', '"state_hash":"0'))
    before = contents()
    with pytest.raises(Refused):
        resume(seed=2 if how == "another seed" else None, max_time=50)
    assert contents() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["tournament", "--out", "cup", "--rounds", 2, "--seed", 9],
        ["tournament", "--player", "nobody", "--player", "cpu:easy", "--out", "new/cup"],
        ["publish", "cup", "--out", "new/site", "--pin", "nobody=1"],
        ["rate", "cup", "--out", "new", "--pin", "nobody=1"],
        ["export", "cup/leaderboard.html", "--out", "new"],
    ],
)
def test_any_other_refusal_changes_nothing(arguments):
    refused(*arguments)


@pytest.mark.parametrize("place", ["out", "out/raw/deeper"])
def test_a_site_is_not_built_round_a_game_that_was_not_given(place):
    write_game(Path(place))
    assert "Give --out a folder of its own" in refused("publish", "cup", "--out", "out")


def test_a_site_is_locked_and_is_not_rated_into():
    succeed("publish", "cup", "--out", "site")
    with hold_folder(Path("site")):
        assert "in use" in refused("publish", "cup", "--out", "site")
    assert "holds a site" in refused("rate", "cup", "--out", "site")


def test_an_export_has_no_file_until_it_is_complete():
    Path("data").mkdir()
    seen = []
    export([Path("cup")], Path("data"), lambda event: seen.extend(Path("data").iterdir()))
    assert not seen and Path("data/games.csv").is_file()


@pytest.mark.parametrize("file", ["entry.json", "report.html", "../../games.html"])
def test_what_is_edited_on_a_site_is_made_again_from_the_downloads(file):
    succeed("publish", "cup", "--out", "site")
    before, path = contents("site"), next(Path("site/games").iterdir()) / file
    if file == "entry.json":
        entry = json.loads(path.read_text())
        path.write_text(
            json.dumps(entry | {"watchability": entry["watchability"] | {"winners_lowest": 0.01}})
        )
    else:
        path.write_text(path.read_text().replace("script:rush", "The forger"))
    succeed("publish", "site", "--out", "site")
    assert contents("site") == before


def test_a_change_of_the_code_writes_the_reports_again(monkeypatch):
    def labels():
        events = []
        publish([Path("cup")], Path("site"), emit=events.append)
        return {event.label for event in events}

    assert ["Writing reports" in labels() for _ in range(2)] == [True, False]
    monkeypatch.setattr("decision_ra.publish.folder.code_hash", lambda: "another")
    assert "Writing reports" in labels()
