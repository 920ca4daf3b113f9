"""The program that plays a tournament's games, one after another, so that it is loaded only once.

It reads an Instruction a line, and writes News a line.
"""

import asyncio
import os
import queue
import sys
import threading
import time
from typing import BinaryIO

from decision_ra.events import Event, MatchStarted, Notice, TurnReport
from decision_ra.match.run import run_match
from decision_ra.system.control import RunControl
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line
from decision_ra.tournament.survey import Install
from decision_ra.tournament.venue.protocol import STOPPED, Assignment, Instruction, News, Outcome, Progress

_FREE_GAME_REPORTS_EVERY_S = 0.5


class _Line:
    """The line to the tournament."""

    def __init__(self, output: BinaryIO) -> None:
        self.games: queue.SimpleQueue[tuple[Assignment, RunControl]] = queue.SimpleQueue()
        self.heard = threading.Semaphore(0)
        self._output = output

    def tell(self, news: News) -> None:
        self._output.write(news.model_dump_json().encode() + b"\n")
        self._output.flush()

    def listen(self) -> None:
        halt = RunControl()
        try:
            for line in sys.stdin.buffer:
                instruction = Instruction.model_validate_json(line)
                if instruction.play is not None:
                    halt = RunControl()
                    self.games.put((instruction.play, halt))
                if instruction.stop_within_s is not None:
                    halt.stop(STOPPED, instruction.stop_within_s)
                if instruction.go_on:
                    self.heard.release()
        finally:
            os._exit(1)  # The tournament is gone.


class _Reporter:
    def __init__(self, line: _Line) -> None:
        self._line = line
        self._has_started = False
        self._is_free = False
        self._last_report = 0.0

    def on_event(self, event: Event) -> None:
        match event:
            case MatchStarted(config):
                self._has_started = True
                self._is_free = all(player.kind in ("cpu", "script") for player in config.players.values())
            # The tournament has shown the players' checks once.
            case Notice() if self._has_started:
                self._line.tell(News(notice=one_line(redact(str(event)), 1000)))
            case TurnReport():
                self.turn(event)

    def turn(self, report: TurnReport) -> None:
        """Waiting here keeps the game from paying for a turn before the last is counted and stored."""
        if self._is_free and time.monotonic() - self._last_report < _FREE_GAME_REPORTS_EVERY_S:
            return
        self._line.tell(News(progress=Progress(turn=report.turn, tick=report.tick, cost_usd=report.cost_usd)))
        self._line.heard.acquire()
        self._last_report = time.monotonic()


def _play(assignment: Assignment, halt: RunControl, line: _Line) -> Outcome:
    try:
        assignment.install.require(Install.here(assignment.install.engine))
        result = asyncio.run(run_match(assignment.options, _Reporter(line).on_event, control=halt))
    except Exception as error:
        return Outcome.of(error)
    return Outcome(state="finished", message=result.headline())


def main() -> None:
    line = _Line(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a library prints must not reach the line.
    threading.Thread(target=line.listen, daemon=True).start()
    while True:
        assignment, halt = line.games.get()
        line.tell(News(outcome=_play(assignment, halt, line)))


if __name__ == "__main__":
    main()
