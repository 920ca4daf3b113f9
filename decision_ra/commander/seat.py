"""Stands between one player and the engine: it briefs the player and carries out its commands."""

from collections.abc import Mapping

from decision_ra.commander.alerts import FriendlyFire, about_answer, alerts
from decision_ra.commander.briefing import render_briefing
from decision_ra.commander.forces import group_into_forces
from decision_ra.commander.guide import make_guide
from decision_ra.commander.handlers import HANDLERS, Handler, execute_commands
from decision_ra.commander.handlers.context import CommandContext
from decision_ra.commander.hunts import Hunts
from decision_ra.commander.marches import CHECK_TICKS, Marches
from decision_ra.commander.orders import ORDER_DELAY_TICKS
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.rally import RallyPoints
from decision_ra.commander.retreats import Retreats
from decision_ra.commander.schema import MAX_NOTES
from decision_ra.commander.state import SideState
from decision_ra.commander.transports import Transports
from decision_ra.commander.view import View, WakeReason
from decision_ra.commander.view_builder import ViewBuilder
from decision_ra.commander.waiting import Wait
from decision_ra.engines.protocol import Engine
from decision_ra.game.base import TICKS_PER_TURN, Slot, ticks_to_next_turn
from decision_ra.game.standing import Standing
from decision_ra.records.log import Answer, CommandResult, Situation
from decision_ra.system.text import one_line

FIGHT_CHECK_TICKS = 12


class Seat:
    """Deterministic: the same game and the same answers give the same briefings."""

    # older.py replaces these parts to play the turns of earlier interface versions again.
    _state_type: type[SideState] = SideState
    _production_type: type[ProductionQueues] = ProductionQueues
    _marches_type: type[Marches] = Marches
    _rally_type: type[RallyPoints] = RallyPoints
    _context_type: type[CommandContext] = CommandContext

    def __init__(
        self,
        engine: Engine,
        slot: Slot,
        faction: str,
        max_ticks: int,
        enemy_faction: str | None = None,
        handicaps: tuple[int, int] = (0, 0),
    ) -> None:
        """`handicaps` are this side's and the enemy's."""
        self._state = self._state_type(engine, slot, faction)
        self._production = self._production_type(self._state)
        self._transports = Transports(self._state)
        self._marches = self._marches_type(self._state)
        self._hunts, self._retreats = Hunts(self._state), Retreats(self._state)
        self._rally = self._rally_type(self._state, self._production, self._marches)
        self.next_check: int | None = None
        """The tick before the next turn at which lasting orders need attention."""
        self.guide = make_guide(
            self._state.rules, faction, self._state.terrain, max_ticks, enemy_faction, handicaps
        )
        self.surrendered = False
        self._view_builder = ViewBuilder(self._state, self._production, self.guide)
        self._wait = Wait(self._state, self._production)
        self._friendly_fire = FriendlyFire(self._state)
        self._is_waiting = False
        self._results: list[CommandResult] = []
        self._notes = ""

    def brief(self, turn: int) -> tuple[str, View] | None:
        """Call at each turn's tick. None means that the player waits."""
        self._observe()
        self._state.number_actors()
        self._production.drop_stale()
        self._transports.update()
        self._marches.report()
        self._retreats.report()
        self._view_builder.note_turn()
        wait, found = self._wait, alerts(self._state, self._production)
        woken_by = wait.reasons_to_wake(found) if wait.turns_left else ()
        wait.remember_alerts(found)
        self._is_waiting = False
        if self._sleeps_on(woken_by) and self.skip_turn():
            return None
        found = self._transports.alerts() | found | self._friendly_fire.warnings()
        view = self._view_builder.view(turn, self._forces(), self._results, self._notes, found.values())
        view = view.model_copy(
            update={"waited": wait.turns_waited, "woken_by": woken_by, "rally_groups": self._rally.groups()}
        )
        self._state.events, self._state.notices, self._results = [], [], []
        self._state.minor_notices.clear()
        return render_briefing(view)

    def skip_turn(self) -> bool:
        """Returns False if the player has no `wait` left."""
        self._is_waiting = self._wait.skip_turn()
        return self._is_waiting

    def execute(self, answer: Answer) -> list[CommandResult]:
        """Call once after `brief`, even if there are no commands. Returns one result for each command.

        In a turn that the player waits, the answer is not read.
        """
        self._rally.send_new_units()
        results = [] if self._is_waiting else self._carry_out(answer)
        self._keep_orders_going()
        self._wait.remember_turn()
        return results

    def _carry_out(self, answer: Answer) -> list[CommandResult]:
        context = self._context_type(
            self._state,
            self._production,
            self._transports,
            self._marches,
            self._hunts,
            self._retreats,
            self._rally,
        )
        self._results = execute_commands(answer.commands, context, self._handlers())
        # Holding a unit back would cancel its teleport.
        self._state.orders.forget(self._state.own[unit].id for unit in context.teleported)
        self._wait.begin(context.wait_turns)
        self.surrendered |= context.surrendered
        for notice in about_answer(answer):
            self._state.mention(notice)
        if answer.notes is not None:
            # On one line, so that notes cannot pose as another part of the briefing.
            self._notes = one_line(answer.notes[: 4 * MAX_NOTES], MAX_NOTES)
        return list(self._results)

    def situation(self) -> Situation:
        """For the log. Call between `brief` and the engine's next tick."""
        return self._state.situation()

    @property
    def state(self) -> SideState:
        """Only to be read."""
        return self._state

    def stop_waiting(self) -> None:
        """Call before `brief` when another player takes the seat, since the wait was not its choice."""
        self._wait.turns_left = 0

    def act_between_turns(self) -> None:
        """Call when the engine wakes this side or the tick is `next_check`."""
        self._observe()
        self.next_check = None
        # An order given just before a turn would be missing from its briefing, so it waits for that turn.
        if ticks_to_next_turn(self._state.seen.tick) > ORDER_DELAY_TICKS:
            self._rally.send_new_units()
            self._keep_orders_going()

    def _sleeps_on(self, woken_by: tuple[WakeReason, ...]) -> bool:
        return not woken_by

    def _forces(self) -> list[list[int]]:
        return group_into_forces(self._state)

    def _handlers(self) -> Mapping[str, Handler]:
        return HANDLERS

    def _keep_orders_going(self) -> None:
        placed = self._production.place()
        self._rally.rally_new_buildings()
        self._production.start()
        self._retreats.advance()
        self._rally.send_reinforcements()
        self._hunts.advance()
        self._marches.advance()
        delays = [TICKS_PER_TURN, *self._rally.due_in(placed)]
        if self._marches.under_way or self._retreats.watched:
            delays.append(CHECK_TICKS)
        if self._hunts.under_way or self._retreats.is_urgent():
            delays.append(FIGHT_CHECK_TICKS)
        tick = self._state.seen.tick
        is_due = min(delays) < ticks_to_next_turn(tick) - ORDER_DELAY_TICKS
        self.next_check = tick + min(delays) if is_due else None

    def _observe(self) -> None:
        state = self._state
        state.observe()
        self._production.update()
        state.orders.forget_finished(state.seen, self._marches.pausing() | self._hunts.pausing())
        self._marches.update()
        self._retreats.update()
        self._rally.update()


def play_until(engine: Engine, seats: Mapping[Slot, Seat], tick: int) -> Standing:
    """Play to the tick, or until a side is eliminated, and let the seats act on the way."""
    while True:
        checks = [seat.next_check for seat in seats.values() if seat.next_check]
        standing = engine.advance(min([tick, *checks]))
        if standing.eliminated or standing.tick >= tick:
            return standing
        # Only the seats that are due, so that one side's orders never change when the other acts.
        for slot, seat in seats.items():
            if slot in standing.woken or seat.next_check == standing.tick:
                seat.act_between_turns()
