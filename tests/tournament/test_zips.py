"""`rate` and `verify` read games from zips as they do from folders."""

import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest

from decision_ra.catalogue.find import find_games
from decision_ra.cli.games import verify
from decision_ra.cli.rate import rate as rate_command
from decision_ra.errors import ArenaError, Refused
from decision_ra.ratings.rate import rate
from decision_ra.records import sources
from decision_ra.records.output import SITE_NAME
from tests.support.games import ROOT
from tests.support.written import write_result

GAME = ROOT / "tests/fixtures/game-v1"
CUP = ROOT / "tests/fixtures/tournament-v1"
OUT = Path("out")
LAYOUTS = {
    "bare": "{name}",
    "deep": "run/app/results/{name}",
    "windows": "run\\results\\{name}",
    "jetty": "arena/task/0000/ab12cd34.run.{number:04}.app--results--{name}",
}


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


def pack(path, layout="{name}", game=GAME, more=()):
    files = {each.name: each.read_bytes() for each in sorted(game.iterdir())} | dict(more)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("trajectory.json", "{}")
        for number, (name, content) in enumerate(files.items()):
            archive.writestr(layout.format(name=name, number=number), content)
            archive.writestr("__MACOSX/" + layout.format(name=f"._{name}", number=number), "attributes")
    return Path(path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_zip_rates_as_its_folder_does_and_counts_once_beside_its_unpacked_copy(layout):
    path = pack("all/deep/RUN.ZIP", LAYOUTS[layout], more={"report.html": "A report"})
    assert rate([path], OUT).players == rate([GAME], Path("plain")).players
    assert "report.html" not in (OUT / "leaderboard.html").read_text()
    shutil.unpack_archive(path, "all/unpacked", "zip")
    ratings = rate([Path("all"), path], OUT)
    assert ratings.games == 1
    assert [(game.path, game.reason) for game in ratings.left_out_games] == [("RUN.ZIP", "copy")]


@pytest.mark.parametrize("is_sequential", [False, True])
def test_a_zipped_tournament_gets_the_ratings_of_its_folder(is_sequential):
    shutil.copytree(CUP, "cup")
    if is_sequential:
        Path("cup/stage.json").write_text('{"game_ids": []}')
    rate_command([Path(shutil.make_archive("cup", "zip", ".", "cup"))])
    zipped = json.loads(Path("ratings/ratings.json").read_text())
    assert zipped["players"] == rate([Path("cup")], OUT).model_dump(mode="json")["players"]


def test_rating_a_published_site_leaves_it_unchanged():
    pack("site/games/game.zip")
    Path("site", SITE_NAME).write_text("{}")
    before = set(Path("site").rglob("*"))
    rate_command([Path("site")])
    assert set(Path("site").rglob("*")) == before
    assert json.loads(Path("ratings/ratings.json").read_text())["games"] == 1


def test_only_the_files_asked_for_are_unpacked_and_none_outside(scratch):
    more = {"match.mp4": "film", "../result.json": "{}", "../../escaped": "", "attempts/1/result.json": "{}"}
    more["attempts/1/runtime_config.json"] = "{}"
    game, attempt = find_games([pack("run.zip", "/{name}", more=more)])
    assert (game.is_attempt, attempt.is_attempt) == (False, True)
    assert attempt.path == Path("run.zip/attempts/1").resolve()
    with pytest.raises(KeyboardInterrupt), game.open() as folder:
        unpacked = {path: path.read_bytes() for path in scratch.rglob("*") if path.is_file()}
        raise KeyboardInterrupt
    assert unpacked == {folder / p.name: p.read_bytes() for p in GAME.iterdir() if p.name != "summary.md"}


def test_verify_names_the_zip_and_reports_every_one_that_it_cannot_trust(scratch, capsys):
    whole = pack("all/whole.zip", LAYOUTS["jetty"]).read_bytes()
    shutil.copytree(GAME, "all/unpacked")
    Path("all/cut.zip").write_bytes(whole[:-30])
    Path("all/._cut.zip").write_text("attributes")
    pack("all/edited.zip", more={"decisions.jsonl": "nonsense\n"})
    with zipfile.ZipFile("all/other.zip", "w") as archive:
        archive.writestr("result.json", "{}")
    with pytest.raises(Refused, match="2 of 3 games could not be checked"):
        verify([Path("all")])
    printed = capsys.readouterr().out
    assert "all/unpacked: verified" in printed
    assert "all/cut.zip is cut off or damaged" in printed
    assert "all/edited.zip/decisions.jsonl is damaged" in printed
    assert str(scratch) not in printed
    with pytest.raises(Refused, match=r"other\.zip holds no game"):
        verify([Path("all/other.zip")])
    verify([Path("all/whole.zip")])
    assert capsys.readouterr().out.startswith("Verified")


def test_rate_reports_zips_that_are_cut_off_corrupt_or_unfinished(scratch):
    game = write_result(Path("all/g"), "ann", "bob").path
    whole = pack("whole.zip", game=game).read_bytes()
    Path("all/cut.zip").write_bytes(whole[: len(whole) // 2])
    at = whole.index(b"result.json") + 40
    Path("all/corrupt.zip").write_bytes(whole[:at] + bytes(8) + whole[at + 8 :])
    pack("all/torn.zip", game=game, more={"result.json": "{"})
    pack("all/stopped.zip", game=ROOT / "tests/fixtures/suspended-v1")
    ratings = rate([Path("all")], OUT)
    assert (ratings.games, ratings.left_out) == (1, {"unfinished": 1, "damaged": 3})
    assert all(each.path in each.detail for each in ratings.left_out_games if each.reason == "damaged")
    assert str(scratch) not in (OUT / "ratings.json").read_text()
    with pytest.raises(Refused, match=r"The game in all/stopped\.zip is unfinished"):
        verify([Path("all/stopped.zip")])


def test_a_game_past_the_size_limit_is_refused_but_a_video_does_not_count(monkeypatch):
    monkeypatch.setattr(sources, "MAX_PACKED_RECORD_BYTES", 10**6)
    assert rate([pack("filmed.zip", more={"match.mp4": bytes(10**6)})], OUT).games == 1
    path = pack("large.zip", more={"journal.jsonl": bytes(10**6)})
    for run in (lambda: rate([path], OUT), lambda: verify([path])):
        with pytest.raises(ArenaError, match=r"large\.zip unpacks to more than"):
            run()
