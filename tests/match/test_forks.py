"""A fork replays its source's first turns for free, and is an ordinary game from there."""

import json
import shutil
from pathlib import Path

import pytest

from decision_ra import Game, Refused, Suspended, play_match
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.match.audit.game import audit_game
from decision_ra.match.fork import plan_fork, write_fork
from decision_ra.match.options import MatchOptions
from decision_ra.records.folder import GameFolder
from tests.support.chat_server import COST, ChatServer
from tests.support.games import ENGINES, ROOT, command, local, play, read, resume, rows, story


class Replies:
    """Gives one reply in every turn, and remembers when it was asked."""

    def __init__(self, reply):
        self.reply, self.asked = reply, []

    def decide(self, turn):
        self.asked.append(turn.turn)
        return self.reply


class Other(Replies):
    pass


PASS = {"commands": []}
WAIT = {"commands": [{"type": "wait", "count": 3}]}


def fork(turn, a=None, b=None, source="game", **options):
    return play_match(a, b, **{"fork_from": source, "turn": turn, "out": "fork", "video": False} | options)


def files(folder="game"):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in Path(folder).rglob("*")}


def assert_verified(folder="fork"):
    audit = audit_game(Path(folder))
    assert (audit.differences, audit.refusal) == ([], None)
    assert read("validation_report.json", folder)["passed"]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_play_ends_on_the_same_hash_whatever_the_players_are_called(engine):
    play("script:macro", "cpu:easy", engine=engine, max_ticks=1001)
    before = files()
    fork(3, "script:macro|Another name")
    assert files() == before
    assert (story("fork")[0][1:], story("fork")[1]) == (story()[0][1:], story()[1])
    assert read("runtime_config.json", "fork")["forked_from"]["game_id"] == read("result.json")["game_id"]
    shutil.rmtree("game")
    assert_verified()


def test_inherited_turns_are_not_paid_for_and_the_same_command_resumes_without_the_source():
    with ChatServer() as server:
        with pytest.raises(Suspended):
            play(local(server), max_ticks=1201, max_cost=3 * COST)
        with pytest.raises(Refused, match="from 1 to 4"):
            fork(5)
        with pytest.raises(Suspended):
            fork(4, max_cost=2 * COST, resume=True)
        assert read("status.json", "fork")["cost_usd"] == pytest.approx(2 * COST)
        with pytest.raises(Refused, match="at turn 4"):
            fork(3, resume=True)
        inherited = rows()
        shutil.rmtree("game")
        notices = []
        fork(4, max_cost=1, resume=True, on_notice=notices.append)
    assert "test/model: estimated cost $0.03 for up to 3 new turns." in notices
    assert len(server.requests) == 3 + 3
    assert rows("fork")[:6] == inherited
    assert_verified()
    assert read("status.json", "fork")["cost_usd"] == pytest.approx(3 * COST)


def test_the_original_keeps_waiting_but_a_replacement_is_asked_at_once():
    play(Replies(WAIT), max_ticks=1001)
    same, other = Replies(WAIT), Other(PASS)
    fork(3, same, out="same")
    fork(3, other)
    assert (same.asked, other.asked) == ([5], [3, 4, 5])
    assert story("same") == story()
    # A fork of that fork must end the wait in the same turn.
    fork(5, "script:idle", source="fork", out="second")
    config = GameFolder(Path("second")).read_config()
    names = [config.players_at(turn)["a"].name for turn in range(1, 6)]
    assert names == ["Replies", "Replies", "Other", "Other", "script:idle (A)"]
    assert_verified("second")
    fork(2, "script:idle", source="second", out="third")
    origin = GameFolder(Path("third")).read_config().forked_from
    assert (origin.players["a"].name, origin.forked_from) == ("Replies", None)


def test_faults_stay_with_the_player_that_made_them():
    assert play(Replies("no JSON"), max_ticks=2401).end_reason == "forfeit"
    assert fork(10, Replies("no JSON"), out="same").end_reason == "forfeit"
    assert fork(10, Other("no JSON")).end_tick == 2401
    with pytest.raises(Refused, match="from 1 to 10"):
        fork(11, "script:idle", out="late")


@pytest.mark.parametrize("fixture", ["game-v1", "suspended-v1"])
def test_the_turns_of_a_version_1_folder_replay_under_their_version(fixture):
    shutil.copytree(ROOT / "tests/fixtures" / fixture, "game")
    players = [None if player["kind"] == "cpu" else "script:idle" for player in read_players()]
    fork(3, *players)
    config = GameFolder(Path("fork")).read_config()
    assert [config.interface_at(turn) for turn in (1, 2, 3)] == [1, 1, INTERFACE_VERSION]
    assert config.forked_from.players["a"].system_prompt == read_players()[0]["system_prompt"]
    assert_verified()


def read_players():
    return list(read("runtime_config.json")["players"].values())


def test_an_edited_inherited_row_is_caught_and_a_fork_is_not_rated():
    play("script:macro")
    fork(3)
    assert [each.unrated for each in scan(find_games([Path("game"), Path("fork")]))] == ["fork", None]
    log = Path("fork/decisions.jsonl")
    log.write_text(log.read_text().replace('"reasoning":null', '"reasoning":"Edited."', 1))
    assert audit_game(Path("fork")).differences == ["the inherited rows have changed since the fork was made"]


def test_what_cannot_be_forked_is_refused_with_the_reason():
    play(Replies(PASS), "cpu:easy")
    before = files()
    for reason, options in [
        ("cannot be replaced. It plays inside the engine", {"b": "script:idle"}),
        ("cannot be replaced", {"b": "cpu:normal"}),
        ("cpu:easy cannot replace player a", {"a": "cpu:easy"}),
        ("was the Python object Replies", {"a": None}),
        ("seed 1, not 2", {"seed": 2}),
        ("--max-ticks 601, not 801", {"max_ticks": 801}),
        ("engine lite, not openra", {"engine": "openra"}),
        ("--turn cannot be 0", {"turn": 0, "out": "game/inside"}),
        ("needs both", {"turn": None}),
        ("holds no game", {"source": "nowhere"}),
        ("never changes its source", {"out": "game", "resume": True}),
        ("never changes its source", {"out": "fork/../game/inside"}),
    ]:
        with pytest.raises(Refused, match=reason):
            fork(**{"turn": 2, "a": "script:idle"} | options)
    assert command("match", "--out", "game/inside", "--from", "game", "--turn", "two").returncode == 2
    assert files() == before
    config = read("runtime_config.json")
    config["players"]["a"] |= {"kind": "remote", "source_hash": None}
    Path("game/runtime_config.json").write_text(json.dumps(config))
    with pytest.raises(Refused, match=r"was a guest.*--a remote"):
        fork(2)


def test_a_game_object_starts_at_the_fork_and_a_cpu_side_stays():
    result = play("script:macro", "cpu:easy", max_ticks=801)
    logged = rows(slot="a")
    with Game(fork_from="game", turn=3) as game:
        assert (list(game.turns), game.turns["a"].briefing) == (["a"], logged[2]["briefing"])
        for row in logged[2:]:
            game.step({"a": row["reply"]})
        assert game.state_hash == result.state_hash


def test_a_position_from_generated_rows_is_cut_off_untold():
    made = []
    with Game("script:macro", "script:rush", seed=1) as game:
        while game.turn < 3:
            game.submit({})
            made += [game.row(slot) for slot in SLOTS]
            game.advance()
        source = game.config_with_prompts()
    config = plan_fork(source, 3, MatchOptions(a="script:idle", video=False), "cut", load_backend("lite"))
    write_fork(config.model_copy(update={"last_turn": 4}), made, GameFolder(Path("game")))
    with pytest.raises(Suspended):
        resume(max_time=1e-3)
    result = resume(max_time=600)
    assert (result.end_reason, result.winner, result.end_tick) == ("cutoff", None, turn_tick(5))
    assert "draw" not in result.headline().lower()
    assert read_players()[0]["system_prompt"] == source.players["a"].system_prompt
    assert_verified("game")
    with Game(fork_from="game", turn=5) as longer:
        assert (longer.verdict, longer.state_hash) == (None, result.state_hash)
