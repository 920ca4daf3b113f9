import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.games import DECISION_RA, command, match_arguments, read


def test_help_imports_nothing_heavy():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "decision_ra", "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported and "tournament" in run.stdout
    assert not imported & {
        "openai",
        "httpx",
        "numpy",
        "pygame",
        "pydantic",
        "jinja2",
        "ffmpeg",
        "distributed",
    }


@pytest.mark.parametrize("value", ["{{max_ticks}}", "0"])
def test_a_bad_flag_gets_one_line_and_a_report(value):
    run = command(*match_arguments(ticks=value))
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "--max-ticks" in run.stderr and "--max-ticks" in read("validation_report.json")["reason"]


@pytest.mark.parametrize("name", ["report", "verify", "status", "stop"])
def test_a_folder_without_a_game_gets_one_line(name):
    run = command(name, "nowhere")
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "nowhere" in run.stderr


def test_a_closed_output_does_not_stop_the_game():
    arguments = map(str, match_arguments("script:idle|Zoë"))
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen([*DECISION_RA, *arguments], stdout=subprocess.PIPE, env=ascii_only) as process:
        process.stdout.close()
    assert process.returncode == 0


def test_a_terminal_gets_a_live_table_in_which_names_stay_text():
    terminal, device = pty.openpty()
    arguments = map(str, match_arguments("script:rush|[red]Ann[/b]", "cpu:easy"))
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen([*DECISION_RA, *arguments], stdout=device, env=environment) as process:
        os.close(device)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(terminal, 65536):
                shown += chunk
    os.close(terminal)
    assert process.returncode == 0
    assert b"Destroyed" in shown and shown.count(b"[red]Ann[/b]") >= 2 and b"] tick" not in shown
