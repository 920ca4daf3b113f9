"""A data set of the expert's turns, from games that are played for it and not kept."""

import multiprocessing
import signal
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from decision_ra.events import Emit, Progress
from decision_ra.export.chats import Row
from decision_ra.export.run import ExportSummary, export
from decision_ra.game.setup import EngineName
from decision_ra.match.saving import write_log
from decision_ra.ratings.curriculum import draw_pairing
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.ladder import STRONGEST
from decision_ra.records.output import DATA_SET, require_free
from decision_ra.results.result import build_result
from decision_ra.system.text import digest

_RATINGS = (1500, 2600)
"""From opponents that the expert always beats to those that press it."""
_NAME = "expert"
"""It tells the expert from an opponent that is the same script."""


def export_examples(
    engine: EngineName, turns: int, first_seed: int, jobs: int | None, out: Path, emit: Emit
) -> ExportSummary:
    """The same arguments give the same turns, whatever `jobs` is."""
    require_free(out, DATA_SET)
    draw_pairing(engine, first_seed, _RATINGS[0])  # Refuses an engine that is not set up.
    seen, written = set[str](), set[str]()

    def is_new(row: Row) -> bool:
        key = digest(row["messages"][-2]["content"])
        if not row["player"].startswith(_NAME) or key in written:
            return False
        written.add(key)
        return True

    with TemporaryDirectory(prefix="decision-ra-") as scratch:
        games, seeds = list[Path](), range(first_seed, first_seed + turns)
        with multiprocessing.Pool(jobs, _leave_signals_to_parent) as pool:
            for path, briefings in pool.imap(partial(_play, engine, Path(scratch)), seeds):
                games.append(path)
                seen |= briefings
                emit(Progress("Playing", min(len(seen), turns), turns))
                if len(seen) >= turns:
                    break
        return export(games, out, emit, keeps_chat=is_new)


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _play(engine: EngineName, scratch: Path, seed: int) -> tuple[Path, set[str]]:
    pairing = draw_pairing(engine, seed, Random(f"{seed} rating").uniform(*_RATINGS))
    folder = GameFolder(scratch / str(seed))
    with pairing.start(f"{STRONGEST}|{_NAME}") as game:
        verdict = game.play_out()
        config = write_log(game.config_with_prompts(), game.log, folder)
    write_record(folder.result, build_result(config, game.standing, verdict, folder))
    return folder.path, {digest(text) for rows in game.log if (text := rows[pairing.slot].briefing)}
