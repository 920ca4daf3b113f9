"""The snapshot's run-match: it gives the game an alias, and takes a relaunch for a resume."""

import argparse
import os
import re
import signal
import stat
import sys
from contextlib import suppress
from pathlib import Path

from arena.aliases import aliases_root, point
from decision_ra.cli.app import run_match
from decision_ra.cli.terminal import warn
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.match.options import MatchOptions
from decision_ra.match.plan import resumed_config
from decision_ra.records.folder import GameFolder

_OPTIONS = (
    "a",
    "b",
    "game-id",
    "out",
    "max-ticks",
    "engine",
    "seed",
    "map",
    "factions",
    "handicap",
    "roster",
)
_RETRY = re.compile(r"(-retry-?\d*)+$")


def read_options(arguments: list[str]) -> MatchOptions | None:
    """The options that say which game is meant. None when run-match is going to refuse them."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for name in _OPTIONS:
        parser.add_argument(f"--{name}")
    with suppress(argparse.ArgumentError, Refused):
        return MatchOptions(**vars(parser.parse_known_args(arguments)[0]))
    return None


def relaunched_game(options: MatchOptions, game_id: str, out: Path) -> str | None:
    """The id of the game in `out`, if the options ask for that same game again."""
    with suppress(Refused, OSError):
        recorded = GameFolder(out).read_config()
        if _RETRY.sub("", game_id) == _RETRY.sub("", recorded.game_id):
            same_id = options.model_copy(update={"game_id": recorded.game_id})
            resumed_config(recorded, same_id, load_backend(recorded.engine.name))
            return recorded.game_id
    return None


def prepare(arguments: list[str]) -> list[str]:
    """Make the alias, and return the arguments for the real run-match."""
    options = read_options(arguments)
    if options is None or options.game_id is None or "--help" in arguments:
        return arguments
    out = options.out or Path("games", options.game_id)
    try:
        point(options.game_id, out)
    except OSError as error:
        warn(f"{aliases_root() / options.game_id} could not be made ({error.strerror}). Use {out} instead.")
    if recorded_id := relaunched_game(options, options.game_id, out):
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--game-id")
        return [*parser.parse_known_args(arguments)[1], f"--game-id={recorded_id}", "--resume"]
    return arguments


def send_errors_to_the_log() -> None:
    """After `nohup run-match > run.log &`, errors would go to a shell that nobody reads any more."""
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    output_is_file, errors_are_file = (stat.S_ISREG(os.fstat(number).st_mode) for number in (1, 2))
    if is_under_nohup and output_is_file and not errors_are_file:
        os.dup2(1, 2)


if __name__ == "__main__":
    send_errors_to_the_log()
    sys.argv[1:] = prepare(sys.argv[1:])
    run_match()
