"""Which reply format to ask for, when a server refuses one or breaks on it."""

from decision_ra.records.log import ReplyFormat

_PLAINER: dict[ReplyFormat, ReplyFormat] = {"schema": "json", "json": "text"}
_TRIES = 3


class FormatChoice:
    """A refusal lasts. A 500 may be an outage or chance, so the format is tried again, ever more rarely."""

    def __init__(self, preferred: ReplyFormat) -> None:
        self._preferred = self.current = preferred
        self._has_worked = False
        self._tries_left = _TRIES
        self._fallbacks_in_a_row = 0
        self._plain_replies_left = 0

    def refused(self) -> bool:
        """Returns whether there is a plainer format to try."""
        if self.current == "text":
            return False
        if self.current == self._preferred:
            self._preferred, self._has_worked = _PLAINER[self.current], False
        self.current = _PLAINER[self.current]
        return True

    def crashed(self, *, blames_output: bool) -> bool:
        """The server answered with a 500. Returns whether a plainer format is tried next."""
        if self.current == "text":  # So the format is not the cause.
            self.current, self._tries_left = self._preferred, 2 * _TRIES
            self._fallbacks_in_a_row = self._plain_replies_left = 0
            return False
        if self.current == self._preferred:
            if self._has_worked and not blames_output:
                return False
            self._tries_left -= 1
            if self._tries_left > 0:
                return False
        self.current = _PLAINER[self.current]
        return True

    def answered(self) -> None:
        if self.current == self._preferred:
            self._has_worked, self._tries_left, self._fallbacks_in_a_row = True, _TRIES, 0
            return
        if not self._plain_replies_left:
            self._plain_replies_left = 4**self._fallbacks_in_a_row
            self._fallbacks_in_a_row += 1
        self._plain_replies_left -= 1
        if not self._plain_replies_left:
            self.current, self._tries_left = self._preferred, 1
