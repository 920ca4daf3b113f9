"""The options that give each side a value: --factions and --handicap."""

import re

from decision_ra.engines.protocol import Backend
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.setup import DEFAULT_FACTION, HANDICAP_STEP, MAX_HANDICAP
from decision_ra.system.secrets import redact
from decision_ra.system.text import digest, one_line

RANDOM = "random"
DEFAULT_FACTIONS = f"{DEFAULT_FACTION},{DEFAULT_FACTION}"


def read_handicaps(value: object) -> tuple[int, ...]:
    """From text such as "20%, 0", or from numbers."""
    parts = value if isinstance(value, list | tuple) else str(value).split(",")
    if isinstance(value, str) and "," not in value:
        parts = value.replace(" %", "%").split() or [value]
    return tuple(map(_read_handicap, parts))


def _read_handicap(part: object) -> int:
    found = re.fullmatch(r"\s*([0-9]{1,3})(?:\.0)?\s*%?\s*", str(part))
    if found and int(found[1]) in range(0, MAX_HANDICAP + 1, HANDICAP_STEP):
        return int(found[1])
    raise Refused(
        f"--handicap cannot hold {one_line(redact(str(part)), 40)!r}.",
        hint=f"Give each player a percentage from 0 to {MAX_HANDICAP} in steps of {HANDICAP_STEP}, "
        "as in 0,20.",
    )


def side_handicaps(figures: tuple[int, ...] | None) -> dict[Slot, int]:
    if figures is not None and len(figures) != len(SLOTS):
        raise Refused(
            f"--handicap takes two figures, one for each player, not {len(figures)}.",
            hint="Write it like 0,20, which weakens the second player by 20%.",
        )
    return dict(zip(SLOTS, figures or (0, 0), strict=True))


def read_factions(backend: Backend, text: str | None) -> list[str]:
    """Two of the engine's factions, either of which may be `random`."""
    names = [part.strip().lower() for part in (DEFAULT_FACTIONS if text is None else text).split(",")]
    if len(names) != len(SLOTS):
        raise Refused(
            "--factions takes two names, one for each player.", hint="Write it like russia,england."
        )
    for name in names:
        if name not in (*backend.factions(), RANDOM):
            engine = backend.info().name
            more = " Other factions need --engine openra." if engine == "lite" else ""
            raise Refused(
                f"The {engine} engine has no faction {one_line(name, 40)!r}.",
                hint=f"It has {', '.join(backend.factions())}, and {RANDOM} draws one.{more}",
            )
    return names


def find_factions(backend: Backend, text: str | None, seed: int) -> dict[Slot, str]:
    """A draw depends on the seed and the seat alone, so players who swap seats also swap factions."""
    choices = sorted(backend.factions())
    return {
        slot: choices[int(digest(f"faction {seed} {slot}"), 16) % len(choices)] if name == RANDOM else name
        for slot, name in zip(SLOTS, read_factions(backend, text), strict=True)
    }
