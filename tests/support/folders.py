"""Looking at whole folders, and at the commands that the product prints about them."""

import html
import io
import re
import shlex
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from subprocess import CompletedProcess
from unittest import mock

import pytest

from decision_ra.cli.app import main
from tests.support.forked import ForkedWorker
from tests.support.games import ROOT


def command(*arguments, cwd="."):
    """`decision-ra` in this process, so that a batch's workers can be forked ones, which start at once."""
    printed = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["decision-ra", *map(str, arguments)]),
        mock.patch("decision_ra.executor.local.Child", ForkedWorker),
        chdir(cwd),
        redirect_stdout(printed[0]),
        redirect_stderr(printed[1]),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return CompletedProcess(arguments, ending.value.code or 0, *(each.getvalue() for each in printed))


def contents(folder="."):
    """Every file and folder under it, so that two calls show any change."""
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def files_with(text, folder="."):
    return sorted(
        path.as_posix() for path, content in contents(folder).items() if content and text.encode() in content
    )


def zipped(folder, name):
    return Path(shutil.make_archive(name, "zip", folder))


def fixture(name, to):
    """A copy of what a release stored."""
    stored = ROOT / "tests/fixtures" / name
    if stored.is_dir():
        return Path(shutil.copytree(stored, to))
    shutil.unpack_archive(f"{stored}.tar.xz", ".", filter="data")
    return Path(name).rename(to)


def succeed(*arguments, cwd="."):
    run = command(*arguments, cwd=cwd)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def commands_on(page):
    return [
        html.unescape(found) for found in re.findall('class="command"><code>(.*?)</code>', page.read_text())
    ]


def last_command(text):
    return re.findall(r": ((?:run-match|decision-ra) .*)", text)[-1]


def run_as_written(line, cwd="."):
    program, *arguments = shlex.split(line)
    return command(*["match"] * (program == "run-match"), *arguments, cwd=cwd)
