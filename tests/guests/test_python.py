import asyncio
import shlex
import signal
import subprocess
import sys
import threading

import pytest

import decision_ra
from decision_ra import ArenaError, Refused, play_match, play_match_async
from tests.support.games import ENGINES, ROOT, play, read, resume, rows

OPTIONS = {"out": "game", "max_ticks": 601, "video": False}


class Deployer:
    name = "Dee"

    def decide(self, turn):
        return {"thoughts": str(turn.turn), "commands": [{"type": "deploy", "units": "mcv"}]}


class AsyncDeployer:
    async def start(self, intro):
        self.slot = intro.slot

    async def decide(self, turn):
        return f'{{"thoughts": "{self.slot}", "commands": []}}'


def test_a_call_reports_turns_prints_nothing_and_leaves_signals_alone(capfd):
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    seen = []

    def on_turn(report):
        handlers = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
        seen.append((report.tick, report.players["a"].thoughts, handlers))

    result = play(Deployer(), AsyncDeployer(), on_turn=on_turn, max_ticks=202, video=True)
    assert seen == [(1, "1", before), (201, "2", before)]
    assert result.players["a"].name == "Dee" and rows(slot="b")[0]["thoughts"] == "b"
    assert capfd.readouterr() == ("", "")


def test_it_works_inside_a_running_loop_as_in_a_notebook():
    async def cell():
        blocking = play_match(Deployer(), "cpu:easy", **OPTIONS)
        games = (play_match_async(AsyncDeployer(), "cpu:easy", **OPTIONS | {"out": out}) for out in "xy")
        return [blocking, *await asyncio.gather(*games)]

    assert [result.end_tick for result in asyncio.run(cell())] == [601] * 3


def test_cancelling_suspends_the_game():
    class Stalls(Deployer):
        async def decide(self, turn):
            if turn.turn == 2 and not game.cancelling():
                game.cancel()
                await asyncio.sleep(999)
            return super().decide(turn)

    async def main():
        nonlocal game
        game = asyncio.create_task(play_match_async(Stalls(), "cpu:easy", **OPTIONS))
        await asyncio.wait([game])

    game = None
    asyncio.run(main())
    assert game.cancelled() and read("status.json")["state"] == "suspended"
    with pytest.raises(Refused, match="Resume from Python"):
        resume()
    assert resume(a=Stalls()).players["a"].failed_turns == 0


def test_a_late_answer_is_dropped_and_the_object_is_never_called_twice_at_once():
    passed = threading.Event()

    class Slow(Deployer):
        def decide(self, turn):
            assert turn.turn < 3 or passed.is_set()
            if turn.turn == 2:
                passed.wait()
            return super().decide(turn)

    play(Slow(), turn_timeout=1, on_turn=lambda report: report.turn == 2 and passed.set())
    assert [row["error"] or row["thoughts"] for row in rows(slot="a")] == ["1", "timeout", "3"]


@pytest.mark.parametrize("reply", [None, 7, {"commands": [object()]}])
def test_a_reply_that_is_no_reply_passes_the_turn(reply):
    player = Deployer()
    player.decide = lambda turn: reply
    assert play(player, max_ticks=2).players["a"].llm.failures == {"unreadable": 1}


def test_a_players_exception_reaches_the_caller_and_the_game_can_go_on():
    player = Deployer()
    player.decide = lambda turn: {"commands": [], "thoughts": str(1 / (turn.turn - 2))}
    with pytest.raises(ArenaError, match=r"ZeroDivisionError at .*test_python.py") as failure:
        play(player)
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    assert resume(a=Deployer()).end_tick == 601


def test_mistakes_in_the_call_are_named():
    with pytest.raises(TypeError, match="Did you mean 'max_ticks'"):
        play(max_tick=5)
    with pytest.raises(Refused, match="decide"):
        play(Deployer)
    with pytest.raises(Refused, match="seed"):
        play(seed="lucky")


def test_every_exported_name_exists():
    assert all(getattr(decision_ra, name) for name in decision_ra.__all__)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "spec",
    [
        f"agent:{shlex.join([sys.executable, str(ROOT / 'examples/agent.py')])}",
        f"python:{ROOT / 'examples/player.py'}:Swarm",
    ],
    ids=["agent", "class"],
)
def test_the_examples_beat_the_beginner(spec, engine):
    result = play("cpu:beginner", spec, engine=engine, max_ticks=12_000)
    assert result.winner_slot == "b" and result.players["b"].failed_turns == 0
    assert result.players["b"].value_destroyed > result.players["b"].value_lost


def test_the_class_example_runs_as_a_script():
    run = subprocess.run([sys.executable, ROOT / "examples/player.py"], capture_output=True, text=True)
    assert run.stdout.startswith("Swarm wins"), run.stderr
