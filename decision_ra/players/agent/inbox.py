"""Deciding which of a program's lines answers the present turn."""

import re

import orjson

MAX_LINE_BYTES = 1_000_000
_ECHO = re.compile(rb"""["']turn["']\s*:\s*["']?(\d{1,9})""")


class Inbox:
    """A line that echoes a turn belongs to it. Any other answers the oldest request without an answer."""

    def __init__(self) -> None:
        self.answer: bytes | None = None
        """Longer than MAX_LINE_BYTES if the line was too long."""
        self.dropped = 0
        """Lines that came during the present turn, but for another."""
        self._turn: int | None = None
        self._unanswered: list[int] = []
        self._line = b""
        self._line_began_in: int | None = None
        self._skipping = False

    def expect(self, turn: int) -> None:
        self._turn, self.answer, self.dropped = turn, None, 0
        self._unanswered.append(turn)

    def stop_expecting(self) -> None:
        self._turn = None

    def feed(self, output: bytes) -> None:
        *ended, rest = output.split(b"\n")
        for piece in ended:
            self._extend(piece)
            self._take_line()
            self._skipping = False
            if not self._unanswered:
                break
        self._extend(rest)

    def _extend(self, piece: bytes) -> None:
        if self._skipping:
            return
        if not self._line.strip():
            self._line_began_in = self._turn
        self._line += piece
        if len(self._line) > MAX_LINE_BYTES:
            self._take_line()
            self._skipping = True

    def _take_line(self) -> None:
        line, self._line = self._line, b""
        if not line.strip() or not self._unanswered:
            return
        turn = _echoed_turn(line)
        if turn is None:
            turn = self._unanswered[0]
        if turn == self._turn and self._line_began_in != turn:
            return  # Begun before it was asked.
        if turn in self._unanswered:
            self._unanswered = [later for later in self._unanswered if later > turn]
        if turn == self._turn:
            self.answer = line
        else:
            self.dropped += 1


def _echoed_turn(line: bytes) -> int | None:
    try:
        reply = orjson.loads(line)
    except orjson.JSONDecodeError:
        found = _ECHO.search(line)
        return int(found[1]) if found else None
    echo = reply.get("turn") if isinstance(reply, dict) else None
    found = re.fullmatch(rb"\s*(\d{1,9})(\.0)?\s*", str(echo).encode())
    return int(found[1]) if found else None
