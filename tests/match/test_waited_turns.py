"""A waited turn in a Game, in a match's files, and for each kind of player."""

import json
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from decision_ra import Game, Refused, Suspended
from decision_ra.match.audit.game import audit_game
from tests.support.chat_server import COST, ChatServer
from tests.support.games import ENGINES, local, play, read, resume, rows, story

PASS = {"commands": []}


def wait(count):
    return {"commands": [{"type": "wait", "count": count}]}


@pytest.mark.parametrize("engine", ENGINES)
def test_step_plays_on_until_the_caller_is_asked_again(engine):
    asked = []
    with Game(b="script:idle", engine=engine, max_ticks=2001) as game:
        while game.verdict is None:
            asked.append((game.turns["a"].turn, game.turns["a"].view.waited))
            game.step({"a": wait(3)})
            assert [result.code for result in game.results["a"]] == ["ok"]
    assert asked == [(1, 0), (5, 3), (9, 3)] and game.tick == 2001


def test_with_two_callers_only_those_that_are_asked_have_a_turn():
    with Game(max_ticks=3000) as game:
        game.step({"a": wait(4), "b": wait(1)})
        assert (game.turn, list(game.turns), game.waiting) == (3, ["b"], {"a"})
        with pytest.raises(Refused, match="'a' is waiting in this turn"):
            game.step({"a": PASS, "b": PASS})
        game.step({"b": wait(2)})
        assert (game.turn, list(game.turns)) == (6, ["a", "b"])


def test_the_opponent_cannot_tell_a_wait_from_passing():
    def told(reply):
        with Game(seed=1, max_ticks=1500) as game:
            turns = []
            while game.verdict is None:
                turns.append((game.turns["b"], game.state_hash))
                game.step({slot: reply if slot == "a" else PASS for slot in game.turns})
        return turns

    assert told(wait(5)) == told(PASS)


def test_a_waited_turn_is_logged_and_is_free_and_a_resumed_game_continues_the_wait():
    with ChatServer(lambda request: json.dumps(wait(3))) as server:
        play(local(server), out="whole", max_ticks=2001)
        with pytest.raises(Suspended):
            play(local(server), max_ticks=2001, max_cost=COST)
        assert 0 < len(rows(slot="a")) < 5
        player = resume(max_cost=1).players["a"]
    assert story() == story("whole") and len(server.requests) == 6
    expected = [turn % 4 > 0 for turn in range(10)]
    assert [row["waited"] for row in rows(slot="a")] == expected
    assert [row["briefing"] is None for row in rows(slot="a")] == expected
    assert [turn["waited"] for turn in read("metrics.json")["players"]["a"]["series"]] == expected
    assert (player.turns, player.waited_turns, player.idle_turns, player.failed_turns) == (3, 7, 0, 0)
    assert (player.llm.calls, player.llm.cost_usd) == (3, pytest.approx(3 * COST))
    assert "| Waited turns | 7 | 0 |" in Path("game/summary.md").read_text()
    audit = audit_game(Path("game"))
    assert (audit.differences, audit.refusal) == ([], None) and "the log against the journal" in audit.checked


@pytest.mark.parametrize("change", [{"waited": False}, {"thoughts": "Forged."}])
def test_the_audit_finds_a_changed_waited_row(change):
    play(SimpleNamespace(decide=lambda turn: wait(2)))
    log = rows()
    log[2] |= change
    Path("game/decisions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in log))
    assert any("turn 2 player a" in difference for difference in audit_game(Path("game")).differences)


def test_an_agent_hears_nothing_of_the_turns_that_it_waits():
    Path("bot.py").write_text(
        "import json, sys\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    print(message['type'], message.get('turn'), file=sys.stderr, flush=True)\n"
        "    if message['type'] == 'decision_needed':\n"
        f"        print({json.dumps(wait(2))!r}, flush=True)\n"
    )
    player = play(f"agent:{shlex.quote(sys.executable)} bot.py", max_ticks=1001).players["a"]
    assert (player.turns, player.waited_turns, player.failed_turns) == (2, 3, 0)
    heard = [f"{kind} {turn}" for turn in (1, 4) for kind in ("decision_needed", "action_submitted")]
    assert Path("game/agent-a.log").read_text().splitlines()[1:5] == heard
