"""A program's identity follows the contents of its source files."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from decision_ra import ArenaError, play_match
from decision_ra.batch.planning import by_entry_id
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.export.rows import GameRows
from decision_ra.players.python import describe_player
from decision_ra.players.specs import parse_spec
from decision_ra.records.config import player_id
from decision_ra.records.folder import GameFolder
from decision_ra.records.privacy import public_player
from decision_ra.results.history import PublicGame
from decision_ra.system.text import digest
from tests.support.games import command, play, read, resume, rows

SPEC = "python:bot.py:Bot"
BOT = """
class Bot:
    def decide(self, turn):
        assert turn.turn != {fails_in}
        {more}
        return {{"commands": []}}
"""


def write_bot(fails_in=0, more=""):
    Path("bot.py").write_text(BOT.format(fails_in=fails_in, more=more))


def append(name, text="# Better.\n"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with Path(name).open("a") as file:
        file.write(text)


def id_of(spec):
    return player_id(parse_spec(spec, {}))


def entries(path="."):
    return list(scan(find_games([Path(path)])))


@pytest.mark.parametrize(
    ("spec", "sources", "others"),
    [
        ("agent:python3 bot.py --memory memory.json weights.bin", ["bot.py"], ["memory.json", "weights.bin"]),
        ("agent:venv/bin/python harness.py --bot=bot.py", ["harness.py", "bot.py"], ["venv/bin/python"]),
        ("agent:sh -c 'node bot.js > out.log'", ["bot.js"], ["out.log"]),
        ("agent:./bot notes", ["./bot"], ["notes"]),
        ("agent:venv/bin/python -m bots", ["bots/__main__.py", "bots/rush.py"], ["venv/bin/python"]),
        ("python:bot.py:Bot", ["bot.py"], ["other.py"]),
        ("python:my_bots.rush:Bot", ["my_bots/rush.py"], ["my_bots/turtle.py"]),
    ],
)
def test_source_files_count_and_nothing_else_does(spec, sources, others, monkeypatch):
    Path("here").mkdir()
    monkeypatch.chdir("here")
    for name in (*sources, *others):
        append(name)
    ids = [id_of(spec)]
    for name in sources:
        append(name)
        ids.append(id_of(spec))
    assert len(set(ids)) == len(sources) + 1
    for name in others:
        append(name)
    monkeypatch.chdir(shutil.copytree(".", "../moved"))
    assert id_of(spec) == ids[-1] == player_id(public_player(parse_spec(spec, {})))


def test_an_objects_file_counts_apart_from_how_it_starts_the_match(monkeypatch):
    def id_after(fails_in, options):
        write_bot(fails_in)
        append("bot.py", f"def main():\n    decision_ra.play_match(Bot(), {options})\n")
        player = runpy.run_path("bot.py", run_name="my_bot")["Bot"]()
        monkeypatch.setitem(sys.modules, "my_bot", type(sys)("my_bot"))
        sys.modules["my_bot"].__file__ = "bot.py"
        return player_id(public_player(describe_player(player)))

    assert id_after(0, "seed=1") == id_after(0, "seed=2,\n resume=True") != id_after(9, "seed=1")


@pytest.mark.parametrize(("fails_in", "reason"), [(1, None), (2, "changed_program")])
def test_a_fixed_program_resumes_and_is_rated_only_if_one_version_played(fails_in, reason):
    write_bot(fails_in)
    first = id_of(SPEC)
    with pytest.raises(ArenaError, match="Fix the player"):
        play(SPEC)
    write_bot()
    notices = []
    resume(a=SPEC, on_notice=notices.append)
    (entry,) = entries()
    assert (entry.unrated, entry.player_ids["a"]) == (reason, first if reason else id_of(SPEC))
    assert any("not rated" in notice for notice in notices) == bool(reason)
    games = next(row for name, row in GameRows(PublicGame(entry.path), entry.key) if name == "games.csv")
    assert games["changed_program"] == bool(reason)


def test_a_fork_plays_the_present_version_and_a_stored_player_keeps_its_id():
    def replaced(out):
        play_match(fork_from="game", turn=2, out=out, video=False)
        return GameFolder(Path(out)).read_config().replaced_at(2)

    write_bot()
    play(SPEC, max_ticks=401)
    assert replaced("same") == []
    append("bot.py")
    assert replaced("changed") == ["a"]
    config = read("runtime_config.json")
    del config["players"]["a"]["source_hash"]
    Path("game/runtime_config.json").write_text(json.dumps(config))
    assert replaced("unknown") == []
    stored = GameFolder(Path("game")).read_config().players["a"]
    key = digest('{"command": ["bot.py", "Bot"], "kind": "python"}')
    assert player_id(stored) == key and list(by_entry_id([parse_spec(SPEC, {})], {key: stored})) == [key]


@pytest.mark.slow
def test_a_program_that_dies_is_not_restarted_as_another_version():
    append("bot.py", "input()\ninput()\nopen('bot.py', 'a').write('#')\n")
    with pytest.raises(ArenaError, match="source has changed during the game"):
        play(f"agent:{sys.executable} bot.py")
    assert rows() == []


def tournament(*players):
    named = [word for player in players for word in ("--player", player)]
    return command("tournament", *named, "--out", "cup", "--max-ticks", 401, "--jobs", 1)


@pytest.mark.slow
def test_a_tournament_never_rates_two_versions_as_one():
    write_bot(more="open('bot.py', 'a').write('#')")
    first = id_of(SPEC)
    for changed in (tournament(SPEC, "script:idle"), tournament()):  # During a run, and between two.
        assert changed.returncode and "is not the version that was entered" in changed.stderr
    write_bot()
    assert "plays as a new player" in (again := tournament(SPEC)).stdout + again.stderr
    assert again.returncode == 0
    ratings = {player["id"]: player["games"] for player in read("ratings.json", "cup")["players"]}
    assert ratings == {first: 1, id_of(SPEC): 2, id_of("script:idle"): 3}


@pytest.mark.slow
def test_a_stored_entry_is_not_entered_twice():
    tournament(f"agent:{sys.executable} -m bot", "script:idle")  # With no file to hash, as it was stored.
    before = read("batch.json", "cup")
    append("bot.py")
    assert tournament(f"agent:{sys.executable} -m bot", "script:idle").returncode == 0
    assert read("batch.json", "cup") == before and len(entries("cup")) == 2
