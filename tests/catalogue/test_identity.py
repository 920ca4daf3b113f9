"""rate, export and publish count the same games."""

import csv
import gzip
import json
import shutil
import tempfile
from pathlib import Path

import pytest

from decision_ra import Game, Refused, read_game
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.export.run import export
from decision_ra.publish.run import publish
from decision_ra.ratings.rate import rate
from tests.support.folders import command, succeed, zipped
from tests.support.games import play, read
from tests.support.written import write_game


def counted(*paths):
    """The games that each command takes, and what each says of the others."""
    paths = list(map(Path, paths))
    ratings, exported = rate(paths, Path("ratings")), export(paths, Path("data"))
    published = publish(paths, Path("site"))
    assert ratings.games == exported.rows["games.csv"] == len(published.standings.games)
    assert ratings.left_out == exported.left_out
    return ratings.games, ratings.left_out


def test_a_game_played_twice_with_one_id_and_seed_is_one_game():
    play("script:rush", out="games/first", game_id="g")
    config = Path(shutil.copytree("games/first", "games/second"), "runtime_config.json")
    config.write_text(
        json.dumps(read(config.name, config.parent) | {"started_at": "2030-01-01T00:00:00+00:00"})
    )
    play("script:rush", out="games/other", game_id="g", seed=2)
    assert counted("games") == (2, {"copy": 1})


def test_a_folder_its_zip_and_its_download_are_one_game_with_one_key():
    write_game(Path("games/g"))
    publish([Path("games")], Path("first"))
    zipped("games/g", "games/packed")
    assert counted("games", "first") == (1, {"copy": 2})
    (key,) = {entry.key for entry in scan(find_games([Path("games"), Path("first")]))}
    with Path("data/games.csv").open(encoding="utf-8-sig") as table:
        assert [row["game_key"] for row in csv.DictReader(table)] == [f"g{key}"]
    assert [path.name for path in Path("site/games").iterdir()] == [f"g-{key[:10]}"]


def test_the_copy_that_has_come_furthest_is_kept():
    for name, turns in (("a", 2), ("b", 5), ("c", 3)):
        write_game(Path("games", name), turns=turns, finished=False, game_id="g")
    found = {entry.path.name: entry.is_copy for entry in scan(find_games([Path("games")]))}
    assert found == {"a": True, "b": False, "c": True}
    write_game(Path("games/d"), turns=6, game_id="g")
    assert [entry.path.name for entry in scan(find_games([Path("games")])) if not entry.is_copy] == ["d"]


def replace_in(name, old, new):
    def edit(game):
        content = (game / name).read_bytes()
        assert old in content
        (game / name).write_bytes(content.replace(old, new, 1))

    return edit


def another_replay(game):
    replay = game / "replay.json.gz"
    replay.write_bytes(gzip.compress(gzip.decompress(replay.read_bytes()).replace(b'"seed":1', b'"seed":7')))


EDITS = {
    "log": replace_in("decisions.jsonl", b'"thoughts":"', b'"thoughts":"Forged. '),
    "journal": replace_in("journal.jsonl", b'"thoughts":"', b'"thoughts":"Forged. '),
    "result": replace_in("result.json", b'"failed_turns": 0', b'"failed_turns": 1'),
    "replay": another_replay,
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    games = tmp_path_factory.mktemp("played")
    for name in ("good", "bad"):
        play("script:rush", out=games / name, game_id=name, engine="lite")
    return games


@pytest.mark.parametrize("has_hashes", [True, False])
@pytest.mark.parametrize("edit", EDITS)
def test_no_command_counts_a_game_that_another_rejects(played, edit, has_hashes):
    bad = Path(shutil.copytree(played, "games"), "bad")
    EDITS[edit](bad)
    if not has_hashes:
        (bad / "validation_report.json").unlink()
    assert counted("games") == (1, {"contradicted": 1})


def test_writing_the_report_again_does_not_approve_an_edited_log(played):
    bad = Path(shutil.copytree(played, "games"), "bad")
    EDITS["log"](bad)
    assert "Warning" in command("report", bad).stderr
    assert counted("games") == (1, {"contradicted": 1})


def test_a_zip_is_read_and_forked_like_its_folder(played, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    archive = zipped(played / "good", "good")
    game = read_game(archive)
    assert game.turns == read_game(played / "good").turns != []
    with Game(fork_from=archive, turn=3) as fork:
        assert fork.state_hash == game.turns[2].state_hash
    assert play(None, None, fork_from=archive, turn=3).state_hash == game.result.state_hash
    del game
    assert not list(tmp_path.glob("decision-ra-*"))


def test_a_zip_of_several_games_asks_for_one(played):
    zipped(played, "both")
    with pytest.raises(Refused, match=r"holds 2 games\. Name one, such as both\.zip/bad"):
        read_game("both.zip")
    succeed("match", "--from", "both.zip/good", "--turn", 2, "--no-video", "--out", "fork")
    assert read("runtime_config.json", "fork")["forked_from"]["game_id"] == "good"
