"""Deciding which of a program's lines answers which turn."""

import math
import re

import orjson

from decision_ra.players.reply import read_reply

_TURN_FIELD = re.compile(rb"""["']turn["']\s*:\s*["']?(\d{1,9})""")
_ORDERS_FIELD = re.compile(rb"""\b(commands|orders|actions)\\?["']?\s*:""")
_REPLY_FIELD = re.compile(rb"""["'](commands|orders|actions|thoughts|notes|type)["']\s*:""")
_PATIENCE_S, _SHORT_PATIENCE_S = 1, 0.02


class AnswerMatcher:
    """A line that names a turn belongs to it. Any other answers the oldest request that is unanswered.

    A line without a list of commands may be debug output. It is only the fallback, in case no answer follows.
    """

    def __init__(self) -> None:
        self.dropped = 0
        """Lines that came during the current turn, but belong to another."""
        self.fallback: bytes | None = None
        self.numbers_answers: bool | None = None
        """Whether the program puts `turn` in its answers. None until it has answered."""
        self._unanswered: list[int] = []
        self._turn: int | None = None
        self._began_early = False

    def expect(self, turn: int, *, is_mid_line: bool = False) -> None:
        """A line that the program began before it was asked cannot be the answer."""
        self._turn, self._began_early, self.dropped = turn, is_mid_line, 0
        self._unanswered.append(turn)

    def stop_expecting(self) -> None:
        self._turn = self.fallback = None

    def take(self, line: bytes) -> bool:
        """Account for the next line, and return whether it answers the current turn."""
        began_early, self._began_early = self._began_early, False
        if not self._unanswered:
            return False
        named = _named_turn(line)
        turn = self._unanswered[0] if named is None else named
        if turn == self._turn and began_early:
            return False
        if _ORDERS_FIELD.search(line) and _is_readable(line):
            self.numbers_answers = self.numbers_answers or named is not None
        elif turn == self._turn:
            self.fallback = max(line, self.fallback or line, key=_likeness_to_an_answer)
            return False
        elif self.numbers_answers and named is None:
            return False
        if turn in self._unanswered:
            self._unanswered = [later for later in self._unanswered if later > turn]
        self.dropped += turn != self._turn
        return turn == self._turn

    @property
    def patience_s(self) -> float:
        """How long to wait for a better line than the fallback, once the program is reading again."""
        if self.numbers_answers and not _likeness_to_an_answer(self.fallback or b"")[0]:
            return math.inf
        return _SHORT_PATIENCE_S if self.numbers_answers is False else _PATIENCE_S

    def take_fallback(self) -> bytes | None:
        if self.fallback is not None:
            self._unanswered.clear()
            if self.numbers_answers is None and _named_turn(self.fallback) is None:
                self.numbers_answers = False
        return self.fallback


def _is_readable(line: bytes) -> bool:
    return read_reply(line.decode(errors="replace")).error is None


def _likeness_to_an_answer(line: bytes) -> tuple[bool, bool]:
    has_field = bool(_REPLY_FIELD.search(line))
    return has_field and _named_turn(line) is not None, has_field


def _named_turn(line: bytes) -> int | None:
    try:
        reply = orjson.loads(line)
    except orjson.JSONDecodeError:
        found = _TURN_FIELD.search(line)
    else:
        turn = reply.get("turn") if isinstance(reply, dict) else None
        found = re.fullmatch(rb"\s*(\d{1,9})(\.0)?\s*", str(turn).encode())
    return int(found[1]) if found else None
