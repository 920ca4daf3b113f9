"""What every engine does. Both are held to it by tests/conformance."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Protocol, runtime_checkable

from decision_ra.engines.film import FilmRequest, Frame
from decision_ra.engines.playback import Playback
from decision_ra.engines.tracking import Tracking
from decision_ra.game.base import Cell, Slot
from decision_ra.game.map import GameMap
from decision_ra.game.observation import Observation, Position
from decision_ra.game.order import Order, Refusal
from decision_ra.game.rules import Rules
from decision_ra.game.setup import EngineInfo, GameSetup, MapInfo
from decision_ra.game.standing import Standing


class Engine(Protocol):
    """One running game, at tick 0 when new. Calls block, and raise EngineFailure on a crash or a hang.

    The same setup and the same calls give the same game, however much time passes between them.
    """

    def rules(self) -> Rules: ...

    def map(self) -> GameMap: ...

    def advance(self, until_tick: int) -> Standing:
        """Apply the submitted orders and play on. Stops early when a side is eliminated or woken."""

    def observe(self, slot: Slot) -> Observation:
        """What the side sees now. Each event is returned only once."""

    def position(self) -> Position:
        """For spectators. Asking changes nothing."""

    def submit(self, slot: Slot, order: Order) -> Refusal | None:
        """Keep an order for the next `advance`, or return why none of its actors can carry it out.

        Submitting first gives no advantage.
        """

    def building_sites(self, slot: Slot, item: str) -> tuple[Cell, ...]:
        """Every top-left cell at which the side could place this building now."""

    def finish(self, winner: Slot | None, replay: Path, *, with_tracking: bool = False) -> None:
        """End the game at the present tick, the other side (both in a draw) losing, and write the replay.

        Orders that were submitted since the last `advance` are dropped. With `with_tracking`, an engine whose
        replay does not hold the tracking data saves that beside it, so that `Backend.tracking` is quick.
        """

    def close(self) -> None:
        """Release everything. Safe to call twice, and from another thread during a call."""


@runtime_checkable
class Copyable(Protocol):
    """An engine whose game lives in this process. It can also be pickled."""

    def reseed(self, seed: int) -> None:
        """Let chance take another course from the present tick. The replay records it."""


class Backend(Protocol):
    """An installed engine. Only what plays a game or a replay is slow. Diagnostics go to `logging`."""

    default_map: str
    films_by_playing: bool
    """Whether `film` plays the replay's orders, and so can check them as `play_back` does."""

    def info(self) -> EngineInfo: ...

    def maps(self) -> tuple[MapInfo, ...]: ...

    def factions(self) -> tuple[str, ...]: ...

    def start(self, setup: GameSetup) -> Engine: ...

    def check_replay(self, played_on: EngineInfo, played_map: MapInfo) -> None:
        """Raise Refused, naming both, when such a game cannot be filmed here."""

    def play_back(self, replay: Path, end_tick: int) -> Playback: ...

    def tracking(self, replay: Path, check_stop: Callable[[], object] | None = None) -> Tracking:
        """If it has to play the replay, it calls `check_stop` often, which may raise to stop it."""

    def film(self, replay: Path, request: FilmRequest) -> Generator[Frame, None, None]: ...
