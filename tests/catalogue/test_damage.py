"""One damaged game never ends a run over many, even with little memory."""

import gzip
import json
import os
import resource
import shutil
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pytest

from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from tests.support.folders import zipped
from tests.support.games import DECISION_RA, play, rows

MEMORY_BYTES = 1_500_000_000


@cache
def bomb(filling):
    return gzip.compress(filling * (2**24 // len(filling))) * 256


def replay_bomb(filling):
    def damage(game):
        """It inflates to 4 GB."""
        replay = game / "replay.json.gz"
        header = gzip.decompress(replay.read_bytes()).partition(b"\n")[0] + b"\n"
        replay.write_bytes(gzip.compress(header) + bomb(filling))

    return damage


def deep_log(game):
    first, *rest = rows(game)
    first["commands"] = json.loads("[" * 300 + "]" * 300)
    (game / "decisions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in [first, *rest]))


def grown(name, size):
    return lambda game: os.truncate(game / name, size)


def pipe(game):
    (game / "result.json").unlink()
    os.mkfifo(game / "result.json")


DAMAGE = {
    "one endless line in the replay": replay_bomb(b"0"),
    "endless lines in the replay": replay_bomb(b"[1,[" + b" " * 4000 + b"]],\n"),
    "a log nested 300 deep": deep_log,
    "an endless line in the log": grown("decisions.jsonl", 20_000_000),
    "a huge result": grown("result.json", 20_000_000),
    "a huge journal": grown("journal.jsonl", 2 * 10**9),
}


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    """Without its validation report, whose hashes would give any change away."""
    game = tmp_path_factory.mktemp("good")
    play("script:rush", out=game, engine="lite")
    (game / "validation_report.json").unlink()
    return game


def damaged(good, name, damage):
    damage(game := Path(shutil.copytree(good, f"games/{name}")))
    return game


@pytest.mark.parametrize("name", DAMAGE)
def test_it_is_called_damaged(good, name):
    (entry,) = scan(find_games([damaged(good, "bad", DAMAGE[name])]))
    assert entry.reason == "damaged" and "games/bad" in entry.detail


def test_a_pipe_is_not_waited_for(good):
    (entry,) = scan(find_games([damaged(good, "bad", pipe)]))
    assert not hasattr(entry, "result")


def test_a_zip_whose_reading_cannot_be_bounded_is_not_unpacked(good):
    with zipfile.ZipFile("game.zip", "w", zipfile.ZIP_BZIP2) as archive:
        for path in good.iterdir():
            archive.write(path, path.name)
    (entry,) = scan(find_games([Path("game.zip")]))
    assert entry.reason == "damaged" and "Unpack it yourself" in entry.detail


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["rate", "games"], 0, "Left out: 9 damaged"),
        (["export", "games", "--out", "data"], 0, "Left out: 9 damaged"),
        (["publish", "games", "--out", "site"], 0, "The site has 1 game"),
        (["verify", "games"], 1, "Games: 1 verified"),
    ],
)
def test_every_command_goes_on_under_a_memory_cap(good, arguments, code, words):
    shutil.copytree(good, "games/good")
    for number, damage in enumerate(DAMAGE.values()):
        game = damaged(good, number, damage)
        if number < 3:
            zipped(game, f"games/{number}")
            (game / "status.json").unlink()  # So that verify does not take the zip for its twin.
    run = subprocess.run(
        [*DECISION_RA, *arguments],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES)),
    )
    assert (run.returncode, "Traceback" in run.stderr, "MemoryError" in run.stdout) == (code, False, False)
    assert words in run.stdout
