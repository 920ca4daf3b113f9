"""One running game."""

from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from decision_ra.engines.openra.process import Bridge
from decision_ra.engines.openra.tracking import keep_tracking
from decision_ra.game.base import Cell, Slot
from decision_ra.game.map import GameMap
from decision_ra.game.observation import Observation, Position
from decision_ra.game.order import Order, Refusal
from decision_ra.game.rules import Rules
from decision_ra.game.setup import GameSetup
from decision_ra.game.standing import Standing
from decision_ra.system.files import write_atomically
from decision_ra.system.text import one_line, well_formed

T = TypeVar("T")

_LARGEST = 2**31 - 1
_REFUSAL: TypeAdapter[Refusal | None] = TypeAdapter(Refusal | None)
_TEXT = TypeAdapter(str)
_SITES = TypeAdapter(tuple[Cell, ...])


class OpenRaEngine:
    def __init__(self, bridge: Bridge, setup: GameSetup) -> None:
        self._bridge = bridge
        self._rules: Rules | None = None
        self._map: GameMap | None = None
        request = setup.model_dump()
        for side in request["sides"].values():
            # A line break would let a name write fields of its own into the lobby.
            side["name"] = one_line(side["name"])
        bridge.ask(request)

    def rules(self) -> Rules:
        self._rules = self._rules or ask(self._bridge, Rules.model_validate_json, op="rules")
        return self._rules

    def map(self) -> GameMap:
        self._map = self._map or ask(self._bridge, GameMap.model_validate_json, op="map")
        return self._map

    def advance(self, until_tick: int) -> Standing:
        return ask(self._bridge, Standing.model_validate_json, op="advance", until_tick=_clamped(until_tick))

    def observe(self, slot: Slot) -> Observation:
        return ask(self._bridge, Observation.model_validate_json, op="observe", slot=slot)

    def position(self) -> Position:
        return ask(self._bridge, Position.model_validate_json, op="position")

    def submit(self, slot: Slot, order: Order) -> Refusal | None:
        return ask(
            self._bridge, _REFUSAL.validate_json, op="submit", slot=slot, order=_clamped(order.model_dump())
        )

    def building_sites(self, slot: Slot, item: str) -> tuple[Cell, ...]:
        return ask(self._bridge, _SITES.validate_json, op="building_sites", slot=slot, item=_clamped(item))

    def finish(self, winner: Slot | None, replay: Path, *, with_tracking: bool = False) -> None:
        write_atomically(replay, ask(self._bridge, read_bytes, op="finish", winner=winner))
        if with_tracking:
            keep_tracking(replay, ask(self._bridge, read_bytes, op="tracking"))

    def close(self) -> None:
        self._bridge.close()


def ask(bridge: Bridge, read: Callable[[bytes], T], **request: object) -> T:
    reply = bridge.ask(request)
    try:
        return read(reply)
    except ValueError as error:
        raise bridge.failure(f"broke its protocol: {one_line(str(error), 200)}") from error


def read_bytes(reply: bytes) -> bytes:
    return b64decode(_TEXT.validate_json(reply), validate=True)


def _clamped(value: Any) -> Any:
    """Make numbers fit 32 bits and text fit JSON. Only invalid values change, and they stay invalid."""
    if isinstance(value, dict):
        return {key: _clamped(part) for key, part in value.items()}
    if isinstance(value, tuple):
        return [_clamped(part) for part in value]
    if isinstance(value, str):
        return well_formed(value)
    return max(-_LARGEST, min(value, _LARGEST)) if type(value) is int else value
