"""Stands between one player and the engine: it briefs the player and carries out its commands."""

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.commander.alerts import about_answer, alerts
from decision_ra.commander.briefing import render_briefing
from decision_ra.commander.guide import make_guide
from decision_ra.commander.handlers import execute_commands
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.schema import MAX_NOTES
from decision_ra.commander.state import SideState
from decision_ra.commander.transports import Transports
from decision_ra.commander.view import View
from decision_ra.commander.view_builder import ViewBuilder
from decision_ra.commander.waiting import Wait
from decision_ra.engines.protocol import Engine
from decision_ra.game.base import TICKS_PER_TURN, Slot, turn_tick
from decision_ra.records.log import Answer, CommandResult
from decision_ra.system.text import one_line

ORDER_DELAY_TICKS = 6
"""An engine may take this long to act on an order."""


class Seat:
    """Deterministic: the same game and the same answers give the same briefings."""

    def __init__(
        self, engine: Engine, slot: Slot, faction: str, max_ticks: int, enemy_faction: str | None = None
    ) -> None:
        self._state = SideState(engine, slot, faction)
        self._production = ProductionQueues(self._state)
        self._transports = Transports(self._state)
        self.guide = make_guide(self._state.rules, faction, self._state.terrain, max_ticks, enemy_faction)
        self.system_prompt = system_prompt(self.guide)
        self.surrendered = False
        self._view_builder = ViewBuilder(self._state, self._production, self.guide)
        self._wait = Wait(self._state, self._production)
        self._is_waiting = False
        self._results: list[CommandResult] = []
        self._notes = ""

    def brief(self, turn: int, interface_version: int = INTERFACE_VERSION) -> tuple[str, View] | None:
        """Call at each turn's tick. None means that the player waits. The version holds for the turn."""
        self._state.interface_version = interface_version
        self._observe()
        self._state.number_actors()
        self._production.drop_stale()
        self._transports.update()
        self._view_builder.note_turn()
        wait, found = self._wait, alerts(self._state, self._production)
        woken_by = wait.reasons_to_wake(found) if wait.turns_left else ()
        self._is_waiting = wait.turns_left > 0 and not woken_by
        wait.remember_alerts(found, were_shown=not self._is_waiting)
        if self._is_waiting:
            wait.skip_turn()
            return None
        view = self._view_builder.view(turn, self._results, self._notes, found.values())
        view = view.model_copy(update={"waited": wait.turns_waited, "woken_by": woken_by})
        self._state.events, self._state.notices, self._results = [], [], []
        return render_briefing(view)

    def execute(self, answer: Answer) -> list[CommandResult]:
        """Call once after `brief`, even if there are no commands. Returns one result for each command.

        In a turn that the player waits, the answer is not read.
        """
        self._production.send_new_harvesters_to_ore()
        results = [] if self._is_waiting else self._carry_out(answer)
        self._production.advance()
        self._wait.remember_turn()
        return results

    def _carry_out(self, answer: Answer) -> list[CommandResult]:
        context = CommandContext(self._state, self._production, self._transports)
        self._results = execute_commands(answer.commands, context)
        self._wait.begin(context.wait_turns)
        self.surrendered |= context.surrendered
        self._state.notices += about_answer(answer)
        if answer.notes is not None:
            # On one line, so that notes cannot pose as another part of the briefing.
            self._notes = one_line(answer.notes[: 4 * MAX_NOTES], MAX_NOTES)
        return list(self._results)

    def run_production(self) -> None:
        """Call when the engine wakes this side between turns: place finished buildings, start held items."""
        self._observe()
        # An order given just before a turn would be missing from its briefing, so it waits for that turn.
        if (turn_tick(1) - self._state.seen.tick) % TICKS_PER_TURN > ORDER_DELAY_TICKS:
            self._production.advance()

    def _observe(self) -> None:
        self._state.observe()
        self._production.update()
