"""One player's place at the game: it briefs the player and acts on its commands."""

from decision_ra.commander.alerts import about_answer
from decision_ra.commander.board import Board
from decision_ra.commander.briefing import briefing
from decision_ra.commander.fit import fit
from decision_ra.commander.guide import make_guide
from decision_ra.commander.handlers import carry_out
from decision_ra.commander.handlers.session import Session
from decision_ra.commander.limits import MAX_NOTES, briefing_limit
from decision_ra.commander.production import Production
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.survey import Surveyor
from decision_ra.commander.view import View
from decision_ra.engines.protocol import Engine
from decision_ra.game.base import TICKS_PER_TURN, Slot, turn_tick
from decision_ra.records.log import Answer, CommandResult
from decision_ra.system.text import one_line

ORDER_DELAY_TICKS = 6
"""An engine may take this long to act on an order."""


class Seat:
    """Deterministic: the same game and the same answers give the same briefings."""

    def __init__(self, engine: Engine, slot: Slot, faction: str, max_ticks: int) -> None:
        self._board = Board(engine, slot, faction)
        self._production = Production(self._board)
        self.guide = make_guide(self._board.rules, faction, self._board.terrain, max_ticks)
        self.system_prompt = system_prompt(self.guide)
        self.surrendered = False
        self._surveyor = Surveyor(self._board, self._production, self.guide)
        self._results: list[CommandResult] = []
        self._notes = ""

    def brief(self, turn: int) -> tuple[str, View]:
        """Call at the turn's tick."""
        self._look()
        self._board.number_actors()
        self._production.review()
        view = self._surveyor.view(turn, self._results, self._notes)
        view = fit(view, briefing_limit(len(self._board.own)))
        self._board.events, self._board.notices, self._results = [], [], []
        return briefing(view), view

    def execute(self, answer: Answer) -> list[CommandResult]:
        """Call once after `brief`, also for an answer without commands. Gives one result a command."""
        session = Session(self._board, self._production)
        self._production.put_harvesters_to_work()
        self._results = carry_out(answer.commands, session)
        self._production.act()
        self.surrendered |= session.surrendered
        self._board.notices += about_answer(answer)
        if answer.notes is not None:
            # On one line, so that notes cannot pose as another part of the briefing.
            self._notes = one_line(answer.notes[: 4 * MAX_NOTES], MAX_NOTES)
        return list(self._results)

    def tend(self) -> None:
        """Between turns: place what is ready and start what was held."""
        self._look()
        # An order given just before a turn would be missing from its briefing, so it waits for that turn.
        if (turn_tick(1) - self._board.seen.tick) % TICKS_PER_TURN > ORDER_DELAY_TICKS:
            self._production.act()

    def _look(self) -> None:
        self._board.look()
        self._production.update()
