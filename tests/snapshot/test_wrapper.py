import asyncio
import shutil

import pytest

from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from tests.snapshot.sandbox import SNAPSHOT

GAME = ["--a", "script:idle|Ann", "--b=cpu:easy", "--max-ticks", "30", "--out", "out", "--game-id", "g1"]


@pytest.fixture
def arena(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(SNAPSHOT)
    monkeypatch.setenv("ARENA_GAMES_DIR", str(tmp_path / "arena"))
    import arena.aliases
    import arena.match

    return arena


@pytest.fixture
def game(tmp_path):
    options = MatchOptions(a="script:idle|Ann", b="cpu:easy", game_id="g1", max_ticks=30, video=False)
    asyncio.run(run_match(options.model_copy(update={"out": tmp_path / "out"})))
    return tmp_path / "out"


@pytest.mark.parametrize(
    ("change", "resumes"),
    [
        ([], True),
        (["--game-id", "g1-retry"], True),
        (["--game-id=g1-retry-retry", "--no-video"], True),
        (["--game-id", "g1-retry", "--a", "script:idle|Renamed"], True),
        (["--game-id", "g2"], False),
        (["--game-id", "g1-retry", "--handicap", "0,20"], False),
        (["--game-id", "g1-retry", "--b", "cpu:normal"], False),
        (["--game-id", "g1-retry", "--max-ticks", "60"], False),
        (["--game-id", "g1-retry", "--out", "elsewhere"], False),
    ],
)
def test_only_the_same_game_is_resumed(arena, game, change, resumes):
    given = [*GAME, *change]
    without_ids = [word for word in given if not word.startswith(("--game-id", "g1"))]
    assert arena.match.prepare(given) == ([*without_ids, "--game-id=g1", "--resume"] if resumes else given)


@pytest.mark.parametrize(
    "change",
    [["--game-id", "../g1"], ["--game-id", "{{game_id}}"], ["--max-ticks", "x"], ["--a"], ["--help"]],
)
def test_what_run_match_will_refuse_is_passed_on_and_gets_no_alias(arena, tmp_path, change):
    assert arena.match.prepare([*GAME, *change]) == [*GAME, *change]
    assert not list(tmp_path.iterdir())


def test_an_id_used_again_drops_the_other_games_video(arena, tmp_path):
    arena.aliases.point("g1", tmp_path / "first")
    (tmp_path / "arena/g1/match.mp4").touch()
    arena.aliases.point("g1", tmp_path / "second")
    assert arena.aliases.follow(tmp_path / "arena/g1") == tmp_path / "second"
    assert not (tmp_path / "arena/g1/match.mp4").exists()


def test_a_game_that_lives_at_the_alias_is_left_alone(arena, game, tmp_path):
    lodger = shutil.copytree(game, tmp_path / "arena/g1")
    (lodger / "match.mp4").write_text("its own")
    (game / "match.mp4").write_text("another")
    for out in (lodger, game):
        arena.aliases.point("g1", out)
        arena.aliases.share_media(out)
    assert arena.aliases.follow(lodger) == lodger
    assert (lodger / "match.mp4").read_text() == "its own"


def test_an_alias_that_cannot_be_made_does_not_stop_the_game(arena, tmp_path, capsys):
    (tmp_path / "arena").touch()
    assert arena.match.prepare(GAME) == GAME
    assert "could not be made" in capsys.readouterr().err
