"""Turns a command's `units` into the player's own actors."""

import re
from collections.abc import Callable, Container
from typing import Any

from decision_ra.commander.board import Board
from decision_ra.commander.combat import is_army
from decision_ra.commander.command import Command, Rejected, as_integer, fold, hint, quote
from decision_ra.commander.limits import MAX_SELECTORS
from decision_ra.commander.names import singulars
from decision_ra.game.rules import ActorType

_CLASSES: dict[str, Callable[[ActorType], bool]] = {
    "army": is_army,
    "idle": is_army,
    "infantry": lambda kind: is_army(kind) and kind.category == "infantry",
    "vehicle": lambda kind: is_army(kind) and kind.category == "vehicle",
    "aircraft": lambda kind: is_army(kind) and kind.category == "aircraft",
    "ship": lambda kind: is_army(kind) and kind.category == "ship",
    "building": lambda kind: kind.category == "building",
    "defense": lambda kind: kind.category == "defense",
}
_RANGE = re.compile(r"\s*#?([0-9]{1,9})\s*-\s*#?([0-9]{1,9})\s*")
_LABEL = re.compile(r"f[0-9]+")
MAX_TEXT = 2000
PROBLEMS_TOLD = 2


def is_reserved(name: str, board: Board) -> bool:
    """Whether the word already selects something, or may do so later."""
    return bool(
        any(form in _CLASSES for form in singulars(name))
        or _LABEL.fullmatch(fold(name))
        or board.names.meanings(name)
    )


def select(written: Any, command: Command, board: Board, busy: Container[int]) -> list[int]:
    """The ids, in order. Parts that select nothing are remarked on, or refused if all do.

    `busy` holds the units that got an order earlier in this reply, and so are no longer idle.
    """
    chosen: set[int] = set()
    problems: dict[str, None] = {}
    for part in _parts(written):
        try:
            chosen.update(_resolve(part, board, busy))
        except Rejected as problem:
            problems[str(problem)] = None
    told = list(problems)[:PROBLEMS_TOLD]
    if len(problems) > PROBLEMS_TOLD:
        told.append(f"{len(problems) - PROBLEMS_TOLD} more entries select nothing.")
    if not chosen:
        raise Rejected(" ".join(told)) if told else command.missing("`units`")
    command.remarks += told
    return sorted(chosen)


def _parts(written: Any) -> list[Any]:
    entries = written if isinstance(written, list | tuple) else [] if written is None else [written]
    too_many = Rejected(f'`units` may list {MAX_SELECTORS} entries. Use types, ranges, groups or "army".')
    if len(entries) > MAX_SELECTORS:
        raise too_many
    parts: list[Any] = []
    for entry in entries:
        if isinstance(entry, str):
            if len(entry) > MAX_TEXT:
                raise too_many
            parts += [part for part in entry.strip(" []").split(",") if part.strip()]
        elif entry is not None:
            parts.append(entry)
    if len(parts) > MAX_SELECTORS:
        raise too_many
    return parts


def _resolve(part: Any, board: Board, busy: Container[int]) -> list[int]:
    if (number := as_integer(part)) is not None:
        if number not in board.own:
            raise Rejected(f"You have no #{number}: it is gone, or was never yours.")
        return [number]
    if not isinstance(part, str):
        raise Rejected(f'`units` takes ids, types, groups, "army" or "idle", not {quote(part)}.')
    if span := _RANGE.fullmatch(part):
        first, last = int(span[1]), int(span[2])
        return _some([unit for unit in board.own if first <= unit <= last], f"ids from {first} to {last}")
    return _resolve_word(part, board, busy)


def _resolve_word(word: str, board: Board, busy: Container[int]) -> list[int]:
    for name, units in (*board.groups.items(), *board.forces.items()):
        if fold(name) == fold(word):
            return _some([unit for unit in units if unit in board.own], f"{name} outside a transport")
    for form in singulars(word):
        if form in _CLASSES:
            units = [unit for unit, actor in board.own.items() if _CLASSES[form](board.kind(actor))]
            if form == "idle":
                units = [unit for unit in units if board.own[unit].activity == "idle" and unit not in busy]
            return _some(units, f"units that count as {form} now")
    if types := board.names.meanings(word):
        units = [unit for unit, actor in board.own.items() if actor.type in types]
        return _some(units, f"{board.names.item(word)} now; orders reach only what already exists")
    owned = dict.fromkeys(actor.type for actor in board.own.values())
    close = hint(word, [*board.groups, *board.forces, "army", "idle", *owned]) or board.names.hint(word)
    advice = close or ' Use ids, a type, a group, "army" or "idle".'
    raise Rejected(f"{quote(word)} is no unit type, group or force of yours.{advice}")


def _some(units: list[int], what: str) -> list[int]:
    if not units:
        raise Rejected(f"You have no {what}.")
    return units
