"""How long to wait before asking a failing provider again."""

import random
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from decision_ra.players.model.exchange import as_amount

FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 30.0


class Outage:
    """A run of faults within one request. Only failed calls and the waits between them count."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._back_off_s = FIRST_WAIT_S
        self.length_s = 0.0

    def next_wait(self, call_s: float, asked_s: float | None) -> float | None:
        """None when the limit has passed, or would before the provider wants to be asked again."""
        self.length_s += call_s
        left_s = self._limit_s - self.length_s
        if left_s <= 0 or (asked_s is not None and asked_s > left_s):
            return None
        # The floor keeps a `Retry-After: 0` from becoming a busy loop.
        wait_s = (
            self._back_off_s * random.uniform(0.75, 1)
            if asked_s is None
            else max(asked_s, self._back_off_s / 20)
        )
        wait_s = min(wait_s, left_s)
        self._back_off_s = min(2 * self._back_off_s, LONGEST_WAIT_S)
        self.length_s += wait_s
        return wait_s


def retry_after_s(header: str | None) -> float | None:
    """Retry-After is seconds or a date."""
    if header is None or as_amount(header) is not None:
        return as_amount(header)
    try:
        when = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
