"""One line of `decision-ra doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Literal["ok", "note", "FAIL"]
    """A note limits what can be done. A failure stops a game or its video."""
    text: str
    mend: str | None = None
