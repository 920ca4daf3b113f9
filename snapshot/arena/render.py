"""python -m arena.render /tmp/arena/ID: film the game again, and leave copies at that path."""

import sys
from pathlib import Path

from arena.aliases import follow, share_media
from decision_ra.cli.app import run_render


def main() -> None:
    game = None
    if len(sys.argv) > 1 and not sys.argv[1].startswith("-"):
        game = follow(Path(sys.argv[1]))
        sys.argv[1] = str(game)
    try:
        run_render()
    finally:
        if game is not None:
            share_media(game)


if __name__ == "__main__":
    main()
