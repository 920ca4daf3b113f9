import json
import re
import signal
import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from decision_ra import Refused
from decision_ra.players.remote.messages import PROTOCOL_VERSION, Response
from decision_ra.records.log import Answer, Call, Usage
from decision_ra.system.addresses import parse_address
from tests.support.chat_server import OPENING, ChatServer, completion
from tests.support.games import (
    ENGINES,
    command,
    local,
    match_arguments,
    play,
    read,
    rows,
    running,
    story,
    wait_until,
)


@contextmanager
def hosting(*arguments, **options):
    with running(*arguments, log="host.log", **options) as host:
        pattern = r"^decision-ra join (\S+) --code (\S+) --as SPEC$"
        host.address, host.code = wait_until(lambda: re.search(pattern, host.output(), re.MULTILINE)).groups()
        yield host


def host_arguments(*more):
    return match_arguments("script:rush", "remote|Friend", *more, ticks=1001)


def joining(host, spec, **options):
    arguments = ("join", host.address, "--code", host.code, "--as", spec, "--out", "guest")
    return running(*arguments, log="guest.log", **options)


@contextmanager
def held_at_the_third_call():
    gate = threading.Event()

    def reply(request):
        if len(server.requests) == 3:
            gate.wait(120)
        return OPENING

    with ChatServer(reply) as server:
        server.release = gate.set
        yield server
        gate.set()


@pytest.fixture
def in_the_third_turn():
    """The server, the host and the guest, whose model answers at `server.release()`."""
    with (
        held_at_the_third_call() as server,
        hosting(*host_arguments()) as host,
        joining(host, local(server)) as guest,
    ):
        wait_until(lambda: len(server.requests) == 3)
        yield server, host, guest


def reply_to(host, line):
    """What the host says to a stranger before it hangs up."""
    with socket.create_connection(parse_address(host.address, "")) as stranger:
        try:
            stranger.sendall(line)
            return stranger.makefile().readline()
        except ConnectionError:
            return ""


def hello(code, protocol=PROTOCOL_VERSION):
    return json.dumps({"type": "hello", "protocol": protocol, "code": code, "token": "t"}).encode() + b"\n"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_guest_plays_as_a_local_player_would_while_others_connect(engine):
    with held_at_the_third_call() as server, hosting(*host_arguments("--engine", engine)) as host:
        assert host.address.startswith("127.0.0.1:") and len(host.code) == 20
        silent = [socket.create_connection(parse_address(host.address, "")) for _ in range(70)]
        with joining(host, local(server), fresh=True) as guest:
            wait_until(lambda: len(server.requests) == 3)
            assert "code is wrong" in reply_to(host, hello("guess"))
            assert "same release" in reply_to(host, hello(host.code, protocol=99))
            assert reply_to(host, b"x" * 5_000_000) == reply_to(host, b"GET / HTTP/1.1\r\n") == ""
            second = command("join", host.address, "--code", host.code, "--as", "script:idle")
            assert second.returncode == 2 and "already has a guest" in second.stderr
            server.release()
            assert (host.wait(), guest.wait()) == (0, 0)
        assert all(stranger.recv(1) == b"" for stranger in silent)
        play("script:rush", f"{local(server)}|Friend", out="local", max_ticks=1001, engine=engine)
    assert story() == story("local")
    assert read("result.json", "guest") == read("result.json") and rows("guest") == rows(slot="b")
    assert read("result.json")["players"]["b"]["llm"]["calls"] == 5
    (replay,) = Path("guest").glob("replay.*")
    assert replay.read_bytes() == (Path("game") / replay.name).read_bytes()
    assert not any(host.code.encode() in path.read_bytes() for path in Path("game").iterdir())


@pytest.mark.slow
def test_a_guest_keeps_the_reply_in_flight_at_sigterm_and_obeys_its_cost_limit():
    with held_at_the_third_call() as server, hosting(*host_arguments()) as host:
        with joining(host, local(server)) as guest:
            wait_until(lambda: len(server.requests) == 3)
            guest.terminate()
            time.sleep(0.5)
            server.release()
            assert guest.wait() == 3
        (journal,) = Path("guest").glob("journal-*")
        assert [row["turn"] for row in rows("guest", name=journal.name) if "answer" in row] == [1, 2, 3]
        server.reply, server.cost = completion("Oh", finish_reason="error"), 0.25
        join = ("join", host.address, "--code", host.code, "--as", local(server), "--out", "guest")
        assert "--max-cost is $0.3" in command(*join, "--max-cost", 0.3).stderr
    assert len(server.requests) == 5


def test_a_guest_who_drops_loses_no_turn_even_if_the_game_is_suspended():
    with held_at_the_third_call() as server:
        with hosting(*host_arguments("--outage-limit", 0.5)) as host:
            with joining(host, local(server)):
                wait_until(lambda: len(server.requests) == 3)
            assert host.wait() == 3
            assert "Friend dropped out" in host.output() and "run-match --resume" in host.output()
        with hosting("match", "--resume", "--out", "game") as again, joining(host, local(server)) as guest:
            assert (again.wait(), guest.wait()) == (0, 0)
    assert [row["reply"] for row in rows(slot="b")] == [OPENING] * 5


def test_a_guest_waits_for_a_host_that_was_killed_and_pays_once(in_the_third_turn):
    server, host, guest = in_the_third_turn
    host.kill()
    wait_until(lambda: "Lost the host" in guest.output())
    server.release()
    assert command("match", "--resume", "--out", "game").returncode == 0
    assert guest.wait() == 0 and "Back in the game" in guest.output()
    assert len(server.requests) == 5


def test_a_guest_who_leaves_on_purpose_forfeits(in_the_third_turn):
    _, host, guest = in_the_third_turn
    guest.send_signal(signal.SIGINT)
    wait_until(lambda: "Ctrl-C again" in guest.output())
    guest.send_signal(signal.SIGINT)
    assert (host.wait(), guest.wait()) == (0, 1)
    assert "forfeit" in guest.output() and "forfeits" in host.output()
    assert [read("result.json")[key] for key in ("winner_slot", "end_reason")] == ["a", "forfeit"]


@pytest.mark.slow
def test_a_guest_who_is_terminated_drops_out_and_can_rejoin():
    with held_at_the_third_call() as server, hosting(*host_arguments()) as host:
        with joining(host, local(server)) as guest:
            wait_until(lambda: len(server.requests) == 3)
            guest.terminate()
            assert guest.wait() == 3 and "To rejoin" in guest.output()
        with joining(host, local(server)) as guest:
            assert (host.wait(), guest.wait()) == (0, 0)
    assert [row["reply"] for row in rows(slot="b")] == [OPENING] * 5


def test_a_guest_is_told_when_the_host_suspends_the_game(in_the_third_turn):
    server, host, guest = in_the_third_turn
    host.terminate()
    host.send_signal(signal.SIGINT)  # A second signal skips the grace period.
    assert host.wait() == 3
    server.release()
    assert guest.wait() == 3
    (journal,) = Path("guest").glob("journal-*")
    assert rows("guest", name=journal.name)[-1]["answer"]["reply"] == OPENING and len(server.requests) == 3
    assert "host has suspended" in guest.output() and "dropped out" not in host.output()


def test_nobody_at_the_address_is_said_plainly():
    run = command("join", "127.0.0.1:1", "--code", "x", "--as", "script:idle")
    assert run.returncode == 2 and "nobody is listening" in run.stderr


def test_a_guest_cannot_spend_the_hosts_budget_or_spoil_its_totals():
    usages = [Usage(cost_usd=5, estimated_cost_usd=5), Usage(cost_usd=-1), Usage(prompt_tokens=2**63)]
    answer = Answer(commands=({"type": "stop"},), model="\x1b[2Jm", latency_s=-1)
    response = Response(turn=1, answer=answer, calls=tuple(Call(usage=usage) for usage in usages))
    assert [call.usage for call in response.checked_calls()] == [Usage(cost_usd=5), None, None]
    checked = response.checked_answer(2)
    assert (checked.commands, checked.model, checked.latency_s) == (answer.commands, "[2Jm", 2)


@pytest.mark.parametrize(
    ("text", "address"),
    [(" 7000 ", "127.0.0.1:7000"), ("0.0.0.0", "0.0.0.0:0"), ("[::1]:7", "[::1]:7"), ("::", "[::]:0")],
)
def test_addresses_are_read_as_people_type_them(text, address):
    assert str(parse_address(text, "--listen")) == address


@pytest.mark.parametrize(
    "text", ["", "host:port", "tcp://host:7", "a b:7", "me@host:7", "host:70000", "a..b:7"]
)
def test_a_bad_address_is_refused(text):
    with pytest.raises(Refused, match="HOST:PORT"):
        parse_address(text, "--listen")


def test_a_guest_is_not_asked_while_it_waits():
    reply = '{"commands": [{"type": "wait", "count": 2}]}'
    with (
        ChatServer(reply=reply) as server,
        hosting(*host_arguments()) as host,
        joining(host, local(server)) as guest,
    ):
        assert (host.wait(120), guest.wait(120)) == (0, 0)
    assert len(server.requests) == 2 and host.output().count("(waited)") == 3
    assert [row["waited"] for row in rows("guest")] == [False, True, True, False, True]


def test_a_guest_is_told_the_handicaps():
    with hosting(*host_arguments("--handicap", "5,20")) as host, joining(host, "script:macro") as guest:
        assert (guest.wait(), host.wait()) == (0, 0)
    assert "Your handicap is 20%, and your opponent's 5%." in guest.output()
    assert read("result.json", "guest")["players"]["b"]["name"] == "Friend (20% handicap)"
