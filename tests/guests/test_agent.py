import asyncio
import json
import shlex
import sys
import textwrap
from pathlib import Path

import jsonschema
import psutil
import pytest

from decision_ra import Refused, Suspended
from decision_ra.batch.run import run_batch
from decision_ra.events import ignore
from decision_ra.players.agent import log
from decision_ra.players.agent.matcher import AnswerMatcher
from decision_ra.players.agent.messages import json_schema
from decision_ra.system import secrets
from decision_ra.tournament.plan import TOURNAMENT
from tests.support.games import ENGINES, ROOT, match_arguments, play, read, resume, rows, running, wait_until
from tests.tournament.helpers import games, options, saved

FRAME = """
import json, os, subprocess, sys, time
def answer(**more):
    print(json.dumps({{"thoughts": f"for {{turn}}", "commands": [], **more}}), flush=True)
def wait_for_row(number):
    while open("game/decisions.jsonl").read().count("\\n") < 2 * number:
        time.sleep(0.01)
for line in sys.stdin:
    print(line, end="", file=sys.stderr, flush=True)
    message = json.loads(line)
    if message["type"] == "decision_needed":
        turn = message["turn"]
{}
"""


def agent(body):
    return whole_program(FRAME.format(textwrap.indent(textwrap.dedent(body), " " * 8)))


def whole_program(source):
    Path("bot.py").write_text(source)
    return f"agent:{shlex.quote(sys.executable)} -S bot.py"


def outcomes():
    return [row["error"] or row["thoughts"] for row in rows(slot="a")]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_line_follows_the_published_schema(engine):
    play(agent("answer(commands=[{'type': 'deploy', 'units': 'mcv'}])"), engine=engine, max_ticks=401)
    schema = json.loads((ROOT / "docs/agent-protocol.schema.json").read_text())
    assert schema == json_schema(), "Write it again: python -m decision_ra.players.agent.messages"
    heard = rows(name="agent-a.log")
    for message in heard:
        jsonschema.validate(message, schema)
    turn = ["decision_needed", "action_submitted"]
    assert [message["type"] for message in heard] == ["game_started", *turn, *turn, "game_finished"]
    assert heard[0]["system_prompt"] == read("runtime_config.json")["players"]["a"]["system_prompt"]
    assert (heard[1]["briefing"], heard[2]["results"]) == (rows()[0]["briefing"], rows()[0]["results"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"type": "decision_needed", "turn": 1}, schema)


def test_the_end_of_a_drawn_game_names_no_winner():
    play(agent("answer()"), "script:idle", max_ticks=2)
    end = rows(name="agent-a.log")[-1]
    jsonschema.validate(end, json_schema())
    assert (end["type"], end["outcome"]) == ("game_finished", "draw")
    assert end["winner"] is None and end["winner_slot"] is None


@pytest.mark.parametrize("echo", ["turn=turn", ""])
def test_a_late_answer_is_never_applied(echo):
    play(agent(f"turn == 2 and wait_for_row(2)\nanswer({echo})"), turn_timeout=2, max_ticks=801)
    assert outcomes() == ["for 1", "timeout", "for 3", "for 4"]
    assert read("result.json")["players"]["a"]["llm"]["failures"] == {"timeout": 1}


@pytest.mark.parametrize("echo", ["turn=turn", ""])
def test_a_repeated_answer_is_applied_once(echo):
    play(agent(f"answer({echo})\nwait_for_row(turn)\ntime.sleep(0.05)\nanswer({echo})"))
    assert outcomes() == ["for 1", "for 2", "for 3"]


@pytest.mark.parametrize(
    ("lines", "taken"),
    [
        ([b'{"commands":[1]}', b'{"commands":[2]}'], b'{"commands":[2]}'),
        ([b'{"commands":[1]}'], None),
        ([b'{"turn":1}', b'{"turn":1}', b'{"commands":[2]}', b'{"commands":[3]}'], b'{"commands":[2]}'),
        ([b'{"turn":"2","commands":[]}', b'{"turn":1}'], b'{"turn":"2","commands":[]}'),
        ([b'{"turn":3}', b"{'turn': 1,}"], None),
    ],
)
def test_a_program_that_reads_ahead_still_owes_its_late_answer(lines, taken):
    matcher = AnswerMatcher()
    matcher.expect(1)
    matcher.stop_expecting()
    matcher.expect(2)
    assert next(filter(matcher.take, lines), None) == taken


@pytest.mark.parametrize(
    ("early", "late"),
    [("'{\"commands\"'", "': []}'"), ("'x' * 1_100_000", "'x'"), ("''", "' '")],
    ids=["short", "too long", "blank"],
)
def test_a_blank_line_or_one_begun_before_the_request_is_not_the_answer(early, late):
    play(agent(f"turn > 1 and print({late})\nanswer()\nprint({early}, end='', flush=True)"))
    assert outcomes() == ["for 1", "for 2", "for 3"]


@pytest.mark.parametrize(
    ("body", "how"),
    [
        ("subprocess.Popen(['sleep', '999']); sys.exit(7)", "exited with code 7"),
        ("os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("os.close(1)", "closed its output"),
    ],
)
def test_the_log_says_how_a_program_died(body, how):
    play(agent(body))
    assert rows(slot="a")[0]["error_detail"] == f"The program {how}."


@pytest.mark.parametrize(
    "line", ["print('hello')", "os.write(1, b'\\xff\\x00\\n')", "print('x' * 3_000_000)"]
)
def test_an_unreadable_line_passes_the_turn(line):
    play(agent(f"{line} if turn == 2 else answer()\nsys.stdout.flush()"))
    assert outcomes() == ["for 1", "unreadable", "for 3"]


def test_a_program_that_dies_is_restarted_once_and_then_forfeits():
    body = """
        if turn == 4 or (turn == 2 and not os.path.exists("died")):
            open("died", "w"); sys.exit(7)
        answer()
    """
    result = play(agent(body), max_ticks=3000)
    assert outcomes() == ["for 1", "for 2", "for 3", "crash"]
    assert (result.end_reason, result.winner_slot) == ("forfeit", "b")
    assert result.players["a"].llm.failures == {"crash": 2}


@pytest.mark.parametrize(
    "source",
    [
        "import time\ntime.sleep(999)",
        "while True: print('{\"commands\": []}')",
        "while True: print('x' * 9999, end='')",
        "import sys\nwhile True: sys.stderr.write('x' * 9999)",
    ],
    ids=["never reads", "floods", "endless line", "floods stderr"],
)
@pytest.mark.slow
def test_a_wild_program_cannot_hang_the_match(source, monkeypatch):
    monkeypatch.setattr(log, "MAX_LOG_BYTES", 1000)
    monkeypatch.setattr("decision_ra.players.agent.driver._SHUTDOWN_S", 0.1)
    result = play(whole_program(source), turn_timeout=0.05, max_ticks=9000)
    assert (result.end_reason, result.end_tick) == ("forfeit", 1801)
    assert Path("game/agent-a.log").stat().st_size < 2_000_000
    assert Path("game/decisions.jsonl").stat().st_size < 100_000


def test_it_gets_no_key_and_no_shell_and_ends_with_the_match(monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-v1-secret")
    monkeypatch.setenv("A_COPY", "Bearer sk-or-v1-secret")
    body = """
        helper = subprocess.Popen(["sleep", "999"])
        json.dump([dict(os.environ), sys.argv[1:], helper.pid], open("game/seen.json", "w"))
        answer()
    """
    play(agent(body) + " $HOME ; *", max_ticks=2)
    environment, arguments, helper = read("seen.json")
    assert "secret" not in json.dumps(environment) and "PATH" in environment
    assert arguments == ["$HOME", ";", "*"]
    wait_until(lambda: not psutil.pid_exists(helper) or psutil.Process(helper).status() == "zombie")


def test_a_resume_from_another_folder_finds_the_program(monkeypatch, tmp_path):
    with pytest.raises(Suspended):
        play(agent("answer()"), max_time=1e-6)
    monkeypatch.chdir("game")
    assert resume(".", max_time=999).players["a"].failed_turns == 0


@pytest.fixture
def roster(monkeypatch):
    """Its entries never play. Calling the result forgets what was learnt from it, as a new process would."""
    keys = {"LONG": "a-long-secret", "SHORT": "pw12", "COPY": "Bearer pw12", "SPARE": "sk-or-v1-unnamed-key"}
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    entry = '[players.{0}]\nspec = "sonnet5"\nkey_variable = "{0}"\n'
    Path("roster.toml").write_text(entry.format("LONG") + entry.format("SHORT"))

    def forget():
        monkeypatch.setattr(secrets, "_variables", {secrets.KEY_VARIABLE})

    forget()
    return forget


TELLS_ALL = """
    sys.stderr.write("found a-long-"); sys.stderr.flush(); time.sleep(0.02)
    print("secret and pw12", file=sys.stderr)
    print("also sk-or-v1-unnamed-key")
    answer(thoughts=" ".join(sorted(os.environ.keys() & {"LONG", "SHORT", "COPY", "SPARE", "PATH"})))
"""


def assert_no_key_in(folder):
    assert {row["thoughts"] for row in rows(folder) if row.get("briefing")} == {"PATH"}
    (text,) = (path.read_text() for path in Path(folder).glob("agent-?.log"))
    assert "found [key] and [key]\n" in text and "[stdout] also [key]\n" in text
    for path in Path(folder).iterdir():
        assert not any(key in path.read_bytes() for key in (b"a-long-secret", b"pw12", b"unnamed-key"))


def test_no_key_of_the_roster_reaches_it_after_a_resume_without_the_roster(roster):
    with pytest.raises(Suspended):
        play(agent(TELLS_ALL), "cpu:easy", roster="roster.toml", max_time=1e-6, max_ticks=2)
    roster()
    resume(max_time=999)
    assert_no_key_in("game")


def test_no_key_of_the_roster_reaches_it_in_a_tournament_that_is_continued_without_the_roster(roster):
    saved(agent(TELLS_ALL), "cpu:easy", roster=Path("roster.toml"), max_ticks=2)
    roster()
    asyncio.run(run_batch(TOURNAMENT, options(max_ticks=2), ignore))
    assert len(games()) == 2
    for game in games():
        assert_no_key_in(game.path)


@pytest.mark.parametrize("ending", ["finished", "killed"])
def test_children_that_detach_themselves_end_with_the_match(ending):
    body = f"""
        session = subprocess.Popen(["sleep", "60"], start_new_session=True).pid
        shell = ["sh", "-c", "sleep 60 >/dev/null & echo $!"]
        orphan = int(subprocess.check_output(shell, start_new_session=True))
        print(json.dumps([os.getpid(), session, orphan]), file=open("game/pids", "w"), flush=True)
        time.sleep(60) if {ending == "killed"} else answer()
    """
    if sys.platform != "linux":
        pytest.skip("Only Linux hands orphans to an ancestor.")
    if ending == "finished":
        play(agent(body), max_ticks=2)
    else:
        with running(*match_arguments(agent(body))):
            wait_until(lambda: Path("game/pids").exists() and Path("game/pids").read_text().endswith("\n"))
    wait_until(lambda: not any(map(psutil.pid_exists, read("pids"))), seconds=20)


def test_a_file_that_is_no_program_is_refused():
    Path("bot").write_text("not a program")
    Path("bot").chmod(0o755)
    with pytest.raises(Refused, match="Exec format error"):
        play("agent:./bot")


def test_debug_lines_before_an_answer_go_to_the_log():
    body = """
        print("thinking...")
        for debug in ({"turn": turn, "cash": 5}, {"type": "debug"}, {"thoughts": "hm"}, [1, 2]):
            print(json.dumps(debug), flush=True)
        time.sleep(1.3 if turn == 1 else 0.05)
        answer(turn=turn)
    """
    play(agent(body))
    assert outcomes() == ["for 1", "for 2", "for 3"]
    assert Path("game/agent-a.log").read_text().count("[stdout] thinking...\n") == 3


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("print('oops', flush=True) if turn < 3 else answer()", ["unreadable", "unreadable", "for 3"]),
        ("print(json.dumps({'thoughts': 'pass'}), flush=True)", ["pass"] * 3),
        (
            """print('{"turn": 2, "commands": 7}', flush=True) if turn == 2 else answer(turn=turn)""",
            ["for 1", "unreadable", "for 3"],
        ),
    ],
    ids=["unreadable", "no commands", "numbered"],
)
def test_a_line_that_no_answer_follows_is_the_answer_well_before_the_deadline(body, expected):
    play(agent(body), turn_timeout=60)
    assert outcomes() == expected
    assert max(row["latency_s"] for row in rows(slot="a")) < 30
