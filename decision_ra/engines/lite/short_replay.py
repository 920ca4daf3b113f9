"""A replay without what is drawn, for publishing.

The drawing is nearly all of a replay's size. `verify` does not read it, and it follows from the orders.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from decision_ra.engines.lite.engine import LiteEngine
from decision_ra.engines.lite.replay import UNDRAWN, Ending, ReplayWriter, damaged, read_header, read_records
from decision_ra.errors import Refused
from decision_ra.game.order import Order
from decision_ra.game.setup import GameSetup


def write_short_replay(replay: Path, setup: GameSetup, path: Path) -> None:
    """`setup` may give the players other names."""
    writer, ending = ReplayWriter(read_header(replay).model_copy(update={"setup": setup})), None
    try:
        for tick, events in read_records(replay):
            if kept := [event for event in events if event[0] in UNDRAWN and event[0] != "end"]:
                writer.add(tick, kept)
            if events and events[-1][0] == "end":
                ending = events[-1][1]
        writer.save(Ending.model_validate(ending), path)
    except (ValueError, LookupError, TypeError) as fault:
        raise damaged(replay, fault) from fault


@contextmanager
def with_drawing(replay: Path, rules_hash: str) -> Iterator[Path]:
    """Yield the replay itself or, if its drawing was removed, a whole one that lasts as long as the block."""
    _, first_events = next(read_records(replay), (0, []))
    if any(event[0] not in UNDRAWN for event in first_events):
        yield replay
        return
    with TemporaryDirectory(prefix="decision-ra-") as scratch:
        whole = Path(scratch, replay.name)
        _play_again(replay, rules_hash, whole)
        yield whole


def _play_again(replay: Path, rules_hash: str, whole: Path) -> None:
    header = read_header(replay)
    if header.rules_hash != rules_hash:
        raise Refused(
            "This published copy was played under other rules, and its replay holds only the orders.",
            hint="Film the game's original folder, or use the release that played it.",
        )
    engine = LiteEngine(header.setup, header.rules_hash)
    try:
        for tick, events in read_records(replay):
            for name, *values in events:
                if name == "order":
                    _play_to(engine, tick - 1)
                    engine.world.sides[values[0]].orders.append(Order.model_validate(values[1]))
                elif name == "seed":
                    _play_to(engine, tick - 1)
                    engine.reseed(int(values[0]))
                elif name == "end":
                    ending = Ending.model_validate(values[0])
                    if _play_to(engine, tick) != ending.state_hash:
                        raise ValueError("its orders lead to another ending")
                    engine.finish(ending.winner, whole)
    except (ValueError, LookupError, TypeError) as fault:
        raise damaged(replay, fault) from fault
    finally:
        engine.close()


def _play_to(engine: LiteEngine, tick: int) -> str:
    """Returns the state hash there."""
    while (standing := engine.advance(tick)).tick < tick and not standing.eliminated:
        pass
    return standing.state_hash
