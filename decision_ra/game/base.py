"""Units of time and space, and the base of every model."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Slot = Literal["a", "b"]
SLOTS: tuple[Slot, Slot] = ("a", "b")
SIDE_COLORS: dict[Slot, tuple[int, int, int]] = {"a": (235, 64, 52), "b": (56, 148, 255)}

Cell = tuple[int, int]
"""x grows to the east and y to the south."""

TICKS_PER_SECOND = 25
TICKS_PER_TURN = 200
STEPS_PER_CELL = 1024
"""Ranges and speeds are measured in these fractions of a cell."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


def opponent(slot: Slot) -> Slot:
    return "b" if slot == "a" else "a"


def turn_tick(turn: int) -> int:
    """The tick at which a turn is played. Turns count from 1."""
    return 1 + (turn - 1) * TICKS_PER_TURN


def ticks_to_next_turn(tick: int) -> int:
    """A whole turn's worth at a turn's own tick."""
    return TICKS_PER_TURN - (tick - turn_tick(1)) % TICKS_PER_TURN


def turn_count(max_ticks: int) -> int:
    """How many turns a game has if it runs to the tick cap."""
    return len(range(1, max_ticks, TICKS_PER_TURN))


def clock(tick: int) -> str:
    minutes, seconds = divmod(tick // TICKS_PER_SECOND, 60)
    return f"{minutes}:{seconds:02d}"
