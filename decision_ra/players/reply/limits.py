"""How much of a reply is read and kept."""

from decision_ra.system.secrets import redact
from decision_ra.system.text import well_formed

MAX_REPLY_LENGTH = 1_000_000
"""A longer reply is not read."""
MAX_LOGGED_LENGTH = 100_000
"""Of a reply and of its reasoning."""
MAX_PROSE_LENGTH = 20_000
"""Of thoughts and of notes."""
MAX_COMMANDS = 200
MAX_COMMAND_LENGTH = 5_000
MAX_DEPTH = 32
MAX_PIECES = 2_000
"""Separate JSON values and thinking blocks in one reply."""


def storable(text: str, limit: int | None = None) -> str:
    """Well-formed and free of keys. Past `limit` characters, the middle is left out."""
    text = redact(well_formed(text))
    if limit is None or len(text) <= limit:
        return text
    gap = f" [… of {len(text):,} characters …] "
    half = (limit - len(gap)) // 2
    return text[:half] + gap + text[-half:]
