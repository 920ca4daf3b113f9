"""A real Dask scheduler and workers on loopback."""

import asyncio
import os
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from decision_ra.cli.tournament_display import play_and_show
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import ignore
from decision_ra.executor.mirror import CHUNK_BYTES, FileChunk, FolderChanges, store
from decision_ra.executor.protocol import ExitStatus, WorkerEvent, supervisor
from decision_ra.system.control import RunControl
from tests.support.chat_server import OPENING, ChatServer
from tests.support.games import wait_until, wait_until_dead
from tests.tournament.helpers import (
    OUT,
    games,
    options,
    python_module,
    read_json,
)

pytest.importorskip("distributed")

from decision_ra.executor.cluster import ClusterMatch
from decision_ra.executor.cluster_task import TaskUpdate

KEY = "sk-or-workers-own-key"
ON_LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL}


@pytest.fixture
def cluster():
    with ExitStack() as stack:
        file = Path("scheduler.json").resolve()
        stack.enter_context(
            python_module("dask", "scheduler", "--port=0", "--scheduler-file", file, *ON_LOOPBACK, **QUIET)
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = read_json(file)["address"]

        def start_worker(name, **environment):
            Path(name).mkdir()
            arguments = [address, "--nthreads=1", "--no-nanny", "--local-directory=.", *ON_LOOPBACK]
            worker = python_module(
                "dask", "worker", *arguments, cwd=name, env=os.environ | environment, **QUIET
            )
            return stack.enter_context(worker)

        yield address, start_worker


@pytest.mark.slow
def test_a_game_survives_its_worker_with_no_paid_turn_bought_again(cluster, capsys):
    address, start_worker = cluster
    both_were_asked = threading.Event()
    orphans = []

    def kill_the_worker_in_turn_three(request):
        """One side's answer is journalled, and the other's is still on its way."""
        turn = sum(each.model == request.model for each in server.requests)
        if turn == 3 and request.model == "test/a":
            both_were_asked.set()
        if turn == 3 and request.model == "test/b":
            both_were_asked.wait()
            wait_until(lambda: any(row.turn == 3 and row.answer for row in games()[0].read_journal()))
            orphans.extend(psutil.Process(doomed.pid).children(recursive=True))
            doomed.kill()
            assert orphans
            wait_until_dead(orphans)
            start_worker("second", **environment)
        return OPENING

    with ChatServer(kill_the_worker_in_turn_three, key=KEY) as server:
        environment = {"OPENROUTER_BASE_URL": server.url, "OPENROUTER_API_KEY": KEY}
        doomed = start_worker("first", **environment)
        players = "openrouter:test/a", "openrouter:test/b"
        play_and_show(
            options(*players, cluster=address, jobs=None, engine="lite", max_ticks=800, max_calls=2)
        )

    assert orphans
    assert "resumes the game" in capsys.readouterr().out
    asked = [request.model for request in server.requests]
    assert (asked.count("test/a"), asked.count("test/b")) == (8, 9)
    assert read_json(OUT / "ratings.json")["games"] == 2
    for game in games():
        assert read_json(game.validation)["passed"]
        assert [row.turn for row in game.read_decisions()] == [1, 1, 2, 2, 3, 3, 4, 4]
        assert game.replay("lite").exists()
        assert game.report.exists()
    assert not Path("second", OUT).exists()

    Path("roster.toml").write_text('[players.mine]\nspec = "openrouter:test/a"\nkey_variable = "ONLY_HERE"\n')
    with (
        pytest.MonkeyPatch.context() as here,
        pytest.raises(Refused, match=r"worker: .* ONLY_HERE is not set"),
    ):
        here.setenv("ONLY_HERE", KEY)
        roster = Path("roster.toml")
        play_and_show(
            options("mine", "cpu:easy", roster=roster, cluster=address, engine="lite", out=Path("other"))
        )


@pytest.mark.slow
def test_a_lost_scheduler_suspends_the_tournament(cluster):
    address, start_worker = cluster
    start_worker("only")

    def kill_the_scheduler(_):
        (scheduler,) = [each for each in psutil.Process().children() if "scheduler" in each.cmdline()]
        scheduler.kill()
        server.reply = OPENING
        return OPENING

    with ChatServer(kill_the_scheduler) as server, pytest.raises(Suspended, match="is gone") as raised:
        play_and_show(options(f"local:test/a@{server.url}", "cpu:easy", cluster=address))
    assert (raised.value.cause, len(server.requests), len(games())) == ("outage", 1, 1)


def test_only_the_newest_attempt_at_a_game_is_heard():
    Path("journal.jsonl").write_bytes(b"1\n")
    done = [WorkerEvent(exit=ExitStatus())]
    answers = []

    async def answer(_, sent):
        answers.append(sent)

    task = SimpleNamespace(release=lambda: None)
    match = ClusterMatch(Path(), supervisor(ignore, RunControl()), lambda: task, answer)
    for attempt, is_first, events, line in [
        ("old", True, [], None),
        ("old", False, [], (2, b"2\n")),
        ("new", True, [], None),
        ("old", False, done, (4, b"stale\n")),
        ("new", False, done, (4, b"3\n")),
    ]:
        chunks = [FileChunk("journal.jsonl", *line, True)] if line else []
        match.inbox.put_nowait(
            TaskUpdate(
                match_id="m", attempt=attempt, worker="w", is_first=is_first, events=events, chunks=chunks
            )
        )
    assert asyncio.run(match.run(lambda: True)).code == 0
    assert [each.control is not None for each in answers] == [True, True, True, False, True]
    assert answers[2].chunks[0].data == b"1\n2\n"
    assert Path("journal.jsonl").read_bytes() == b"1\n2\n3\n"


def test_a_mirror_gets_whole_lines_and_whole_files_with_the_result_last():
    there, here = Path("there"), Path("here")
    there.mkdir(), here.mkdir()
    source = FolderChanges(there)
    (there / "decisions.jsonl").write_bytes(b"1\nto")
    (there / "result.json").write_text("{}")
    (there / "thumb.jpg").write_bytes(os.urandom(2 * CHUNK_BYTES))
    store(here, source.read(in_play=True))
    assert {path.name: path.read_bytes() for path in here.iterdir()} == {"decisions.jsonl": b"1\n"}

    (there / "decisions.jsonl").write_bytes(b"1\n2\n")
    chunks = list(source.read())
    assert (chunks[0].data, chunks[-1].name) == (b"2\n", "result.json")
    store(here, chunks[:2])
    assert not (here / "thumb.jpg").exists()
    store(here, chunks[2:])
    assert all(path.read_bytes() == (here / path.name).read_bytes() for path in there.iterdir())
    assert list(source.read()) == []
    with pytest.raises(ArenaError, match="no game's folder holds"):
        store(here, [FileChunk("../outside", 0, b"", True)])
