"""How setup tells the user what it is doing."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

Advance = Callable[[int, int], None]
"""Takes the bytes so far and the total, which is 0 when unknown."""


@dataclass(frozen=True)
class Reporter:
    say: Callable[[str], None]
    warn: Callable[[str], None]
    transfer: Callable[[str], AbstractContextManager[Advance]]
