"""The entry points. Commands import their work when they run, so that --help is quick."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import typer

from decision_ra.cli.bench import bench
from decision_ra.cli.command import StrictCommand
from decision_ra.cli.control import pause, resume, status, stop
from decision_ra.cli.doctor import doctor
from decision_ra.cli.export import export
from decision_ra.cli.games import report, verify
from decision_ra.cli.join import join
from decision_ra.cli.live import live
from decision_ra.cli.match import match
from decision_ra.cli.mcp import mcp
from decision_ra.cli.publish import publish
from decision_ra.cli.rate import rate
from decision_ra.cli.render import render
from decision_ra.cli.setup import setup
from decision_ra.cli.terminal import say, warn
from decision_ra.cli.tournament import tournament
from decision_ra.cli.training import env, examples
from decision_ra.cli.watch import watch
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.system.text import one_line
from decision_ra.version import VERSION

Command = Callable[..., None]

COMMANDS: list[Command] = [
    *(match, render, report, verify, watch, live),
    *(setup, doctor),
    *(status, pause, resume, stop),
    *(tournament, bench, rate, export, publish, join, mcp),
    *(env, examples),
]


def main() -> NoReturn:
    if sys.argv[1:] == ["--version"]:
        say(f"decision-ra {VERSION}")
        sys.exit(0)
    _run("decision-ra", COMMANDS, sys.argv[1:] or ["--help"])


def run_match() -> NoReturn:
    _run("run-match", [match], sys.argv[1:])


def run_render() -> NoReturn:
    _run("python -m decision_ra.render", [render], sys.argv[1:])


def _run(name: str, commands: list[Command], arguments: list[str]) -> NoReturn:
    app = typer.Typer(
        help="An arena where language models play Red Alert." if len(commands) > 1 else None,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # They would show local variables, and so keys.
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for command in commands:
        app.command(cls=StrictCommand)(command)
    try:
        if not {"-h", "--help"} & set(arguments):
            _load_dotenv()
        sys.exit(app(arguments, prog_name=name, standalone_mode=False))
    except typer.TyperException as error:
        _exit(_usage_error(name, error))
    except ArenaError as error:
        _exit(error)
    except (KeyboardInterrupt, typer.Abort):
        warn("Interrupted.")
        sys.exit(130)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _exit(ArenaError(f"{where}{error.strerror or error}.", hint="Fix that, and run the command again."))


def _load_dotenv() -> None:
    if Path(".env").is_file():
        from decision_ra.system.environment import load_dotenv_file

        for warning in load_dotenv_file():
            warn(f"Warning: {warning}")


def _usage_error(name: str, error: typer.TyperException) -> Refused:
    context = getattr(error, "ctx", None)
    problem = one_line(error.format_message(), 300).rstrip(".")
    refusal = Refused(f"{problem}.", hint=f"See: {context.command_path if context else name} --help")
    if context and context.command.name == match.__name__ and context.params.get("out"):
        from decision_ra.match.failure import recording_refusal

        with suppress(Refused), recording_refusal(context.params["out"], context.params.get("fork_from")):
            raise refusal
    return refusal


def _exit(error: ArenaError) -> NoReturn:
    warn(f"{'Suspended' if isinstance(error, Suspended) else 'Error'}: {error}")
    sys.exit(error.exit_code)
