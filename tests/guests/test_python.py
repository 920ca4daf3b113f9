import asyncio
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import decision_ra
from decision_ra import ArenaError, Refused, Suspended, play_match, play_match_async
from decision_ra.batch.preflight import check_players
from decision_ra.events import ignore
from tests.support.games import ENGINES, ROOT, match_arguments, play, read, resume, rows, running, wait_until
from tests.tournament.helpers import planned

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


@pytest.mark.slow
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
@pytest.mark.slow
def test_the_examples_beat_the_beginner(spec, engine):
    result = play("cpu:beginner", spec, engine=engine, max_ticks=12_000)
    assert result.winner_slot == "b" and result.players["b"].failed_turns == 0
    assert result.players["b"].value_destroyed > result.players["b"].value_lost


@pytest.mark.slow
def test_the_class_example_runs_as_a_script():
    run = subprocess.run([sys.executable, ROOT / "examples/player.py"], capture_output=True, text=True)
    assert run.stdout.startswith("Swarm wins"), run.stderr


def class_spec(source):
    Path("bot.py").write_text(f"import asyncio, os, sys, time\n{source}")
    return "python:bot.py:Bot"


@pytest.mark.parametrize("is_async", [False, True])
def test_an_async_decide_that_blocks_passes_only_its_own_turn(is_async):
    class Blocks(Deployer):
        async def decide(self, turn):
            time.sleep(1.5 * (turn.turn == 1))
            return super().decide(turn)

    class Waits(Deployer):
        asked = 0

        async def decide(self, turn):
            self.asked += 1
            await asyncio.sleep(0.01)
            return super().decide(turn)

    players, options = (Blocks(), Waits()), OPTIONS | {"turn_timeout": 1, "max_ticks": 202}
    asyncio.run(play_match_async(*players, **options)) if is_async else play_match(*players, **options)
    assert [row["error"] for row in rows()] == ["timeout", None, None, None]
    assert players[1].asked == 2


def test_an_async_player_and_the_callbacks_can_use_the_callers_loop():
    async def main():
        turns, replies, loops = asyncio.Queue(), asyncio.Queue(), []

        class Relay:
            async def decide(self, turn):
                turns.put_nowait(turn)
                return await replies.get()

        def on_turn(report):
            loops.append(asyncio.get_running_loop())

        game = asyncio.create_task(play_match_async(Relay(), "cpu:easy", on_turn=on_turn, **OPTIONS))
        for _ in range(3):
            replies.put_nowait(Deployer().decide(await turns.get()))
        assert (await game).players["a"].failed_turns == 0
        assert loops == [asyncio.get_running_loop()] * 3

    asyncio.run(main())


@pytest.mark.slow
def test_an_endless_async_decide_does_not_survive_a_signal():
    source = """class Bot:
    async def decide(self, turn):
        asyncio.get_running_loop().run_in_executor(None, time.sleep, 999)
        open("asked", "w").close()
        time.sleep(999)"""
    with running(*match_arguments(class_spec(source)), fresh=True) as match:
        wait_until(Path("asked").exists)
        match.terminate()
        match.send_signal(signal.SIGINT)  # A second signal ends the grace period.
        assert match.wait(30) == 3
    assert read("status.json")["state"] == "suspended"


@pytest.mark.parametrize(("method", "error"), [("__init__", Refused), ("start", Suspended)])
def test_loading_and_starting_have_a_deadline(method, error, monkeypatch):
    monkeypatch.setattr("decision_ra.players.python._LEAST_START_S", 0.5)
    spec = class_spec(f"class Bot:\n def decide(self, turn): ...\n def {method}(*_): time.sleep(20)")
    with pytest.raises(error, match=r"within 0\.5 s"):
        play(spec, turn_timeout=0.1)


@pytest.mark.parametrize("error", [SystemExit(0), KeyboardInterrupt(), asyncio.CancelledError()], ids=repr)
@pytest.mark.parametrize("where", ["def", "async def", "task"])
def test_an_exit_or_an_interrupt_in_a_player_is_its_failure(error, where):
    def decide(turn):
        if turn.turn == 2:
            raise error
        return {"commands": []}

    async def decide_async(turn):
        return decide(turn)

    player = Deployer()
    player.decide = {
        "def": decide,
        "async def": decide_async,
        "task": lambda turn: asyncio.wait_for(decide_async(turn), 60),
    }[where]
    with pytest.raises(ArenaError, match=f"Deployer raised {type(error).__name__}") as failure:
        play(player)
    assert failure.value.exit_code == 1 and isinstance(failure.value.__cause__, type(error))
    assert len(rows(slot="a")) == 1 and read("status.json")["state"] == "failed"


def test_an_exit_while_loading_is_refused():
    with pytest.raises(Refused, match="SystemExit"):
        play(class_spec("sys.exit(0)"))


def test_changing_the_working_folder_breaks_no_path(tmp_path):
    source = """def wander():
    os.makedirs("away", exist_ok=True)
    os.chdir("away")
wander()
class Bot:
    def __init__(self): wander()
    def decide(self, turn): return wander() or {"commands": []}"""
    spec = class_spec(source)
    Path("agent.py").write_text((ROOT / "examples/agent.py").read_text())
    result = play(spec, f"agent:{shlex.quote(sys.executable)} agent.py", max_ticks=202)
    assert [player.failed_turns for player in result.players.values()] == [0, 0]
    assert read("status.json")["state"] == "finished" and Path("game/agent-b.log").exists()

    config = planned(spec, "cpu:easy").record
    asyncio.run(check_players(list(config.players.values()), config.limits, (), ignore))
    assert Path.cwd() == tmp_path
    assert not any(files for _, _, files in os.walk("away"))
