"""What the studies' command lines share."""

import argparse
import sys
from collections.abc import Callable
from typing import NoReturn

from decision_ra.errors import ArenaError


def make_parser(description: str | None, *, quick: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    if quick:
        parser.add_argument("--quick", action="store_true", help="a trial, too small to quote")
    return parser


def run(main: Callable[[], int | None]) -> NoReturn:
    try:
        sys.exit(main())
    except ArenaError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
