"""Keeping the venue busy until every game is played or something stops them all."""

import queue
import shutil
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from decision_ra.errors import ArenaError, Suspended
from decision_ra.match.options import MatchOptions
from decision_ra.match.status import Heartbeat
from decision_ra.players.protocol import CallLimit
from decision_ra.system.control import STOP_GRACE_S, RunControl, requested
from decision_ra.tournament.board import Account, Board, Entry
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.lineup import Lineup
from decision_ra.tournament.observer import TournamentObserver
from decision_ra.tournament.survey import check_players
from decision_ra.tournament.venue.protocol import Assignment, News, Order, Outcome, Venue

_POLL_S = 0.1
_BEAT_S = 0.5
_NEARLY_FULL_BYTES = 512 * 1024


class Runner:
    """Each running game has a thread here, which touches nothing but its own entry and the steering."""

    def __init__(
        self, out: Path, board: Board, budget: Budget, venue: Venue, observer: TournamentObserver
    ) -> None:
        self._out, self._board, self._budget, self._venue, self._observer = (
            out,
            board,
            budget,
            venue,
            observer,
        )
        self._limits = board.plan.limits
        self._lineup = Lineup(board, budget, None if venue.shares_disk else board.plan.max_calls)
        self._playing: list[Entry] = []
        self._events: queue.SimpleQueue[tuple[Entry, Outcome | str]] = queue.SimpleQueue()
        self._began = time.monotonic()
        self._last_beat = 0.0
        self._stop_was_told = False
        self.steering = RunControl()

    def run(self, heartbeat: Heartbeat) -> None:
        while True:
            self._obey()
            self._start_games()
            if not self._playing and (self.steering.reason or not self._lineup.next_pair):
                return
            self._beat(heartbeat)
            with suppress(queue.Empty):
                entry, event = self._events.get(timeout=_POLL_S)
                if isinstance(event, str):
                    self._observer.notice(f"[{entry.fixture.game_id}] {event}")
                else:
                    self._settle(entry, event)

    def _obey(self) -> None:
        request = requested(self._out)
        if request == "stop":
            self.steering.stop(Suspended("Stopped by `decision-ra stop`.", "stopped"), STOP_GRACE_S)
        elif self.steering.paused != (request == "pause"):
            self.steering.paused = request == "pause"
            paused = f"Paused. To go on: decision-ra resume {self._out}"
            self._observer.notice(paused if self.steering.paused else "Resumed.")
        most_s = self._limits.max_time
        if most_s is not None and time.monotonic() - self._began >= most_s:
            self._wind_down(Suspended(f"This run has reached its --max-time of {most_s:g} s.", "max_time"))
        if self.steering.reason and self._playing and not self._stop_was_told:
            self._stop_was_told = True
            self._observer.notice("Suspending the games in play. Calls under way get time to come back.")

    def _wind_down(self, reason: Suspended) -> None:
        """Nobody is waiting, so every game may finish the turn that it is paying for."""
        self.steering.stop(reason, max(STOP_GRACE_S, self._limits.turn_timeout))

    def _start_games(self) -> None:
        while not (self.steering.reason or self.steering.paused) and len(self._playing) < self._venue.jobs():
            entry = self._lineup.take(self._playing)
            if entry is None:
                if not self._playing and self._lineup.next_pair:
                    self._wind_down(self._over_budget())
                return
            entry.state = "playing"
            self._playing.append(entry)
            self._observer.game_started(entry)
            threading.Thread(target=self._play, args=[entry], daemon=True).start()

    def _over_budget(self) -> Suspended:
        spent = f"${self._board.spent_usd():.4f} of the --max-cost of ${self._budget.limit_usd:g} is spent"
        if not self._budget.is_used_up():
            spent += f", and the next pair may need ${self._budget.still_needed(self._lineup.next_pair):.4f}"
        return Suspended(f"{spent}. Raise it.", "max_cost")

    def _play(self, entry: Entry) -> None:
        try:
            outcome = self._venue.play(self._assignment(entry), partial(self._hear, entry))
        except Exception as error:
            outcome = Outcome.of(error)
        entry.account = Account.read(entry.folder)
        self._events.put((entry, outcome))

    def _assignment(self, entry: Entry) -> Assignment:
        plan, fixture = self._board.plan, entry.fixture
        options = MatchOptions(
            a=entry.players["a"],
            b=entry.players["b"],
            game_id=fixture.game_id,
            out=entry.folder.path,
            engine=plan.ground.install.engine,
            seed=fixture.seed,
            map=fixture.map,
            factions=plan.ground.factions,
            video=plan.video,
            resume=True,
            max_ticks=self._limits.max_ticks,
            turn_timeout=self._limits.turn_timeout,
            outage_limit=self._limits.outage_limit,
            call_limit=CallLimit(self._out / ".calls", plan.max_calls),
        )
        return Assignment(options=options, install=plan.ground.install)

    def _hear(self, entry: Entry, news: list[News]) -> Order:
        """A paid game waits for this answer after each turn, so it cannot run past the budget."""
        for item in news:
            if item.notice:
                self._events.put((entry, item.notice))
            if item.progress:
                paid_before, entry.tick = entry.account.total_usd, item.progress.tick
                entry.account = Account(None, item.progress.turn, item.progress.cost_usd)
                if entry.account.total_usd > paid_before and self._budget.is_used_up():
                    self._wind_down(self._over_budget())
        stop_within_s = self.steering.grace_left_s if self.steering.reason else None
        return Order(paused=self.steering.paused, stop_within_s=stop_within_s)

    def _settle(self, entry: Entry, outcome: Outcome) -> None:
        self._playing.remove(entry)
        entry.message, entry.cause = outcome.message, outcome.cause
        entry.state = "failed" if outcome.state == "refused" else outcome.state
        self._budget.learn(entry)
        if entry.state != "finished" and not self.steering.reason:
            reason = self._common_cause(entry, outcome)
            if reason is not None:
                entry.state = "suspended"
                self._wind_down(reason)
        self._observer.game_ended(entry, self._board)

    def _common_cause(self, entry: Entry, outcome: Outcome) -> Suspended | None:
        """The reason to suspend all games, if what ended this one would end the others too."""
        if outcome.cause is not None:
            return Suspended(outcome.message, outcome.cause) if outcome.stops_all else None
        if shutil.disk_usage(self._out).free < _NEARLY_FULL_BYTES:
            return Suspended(f"The disk that holds {self._out} is full. Free some space.", "disk_full")
        if outcome.state == "refused":
            # Both players passed this check before the first game, so a key has gone bad since.
            try:
                self._venue.call(check_players, list(entry.players.values()), self._limits)
            except ArenaError as error:
                return error if isinstance(error, Suspended) else Suspended(str(error), "rejected")
        return None

    def _beat(self, heartbeat: Heartbeat) -> None:
        if time.monotonic() - self._last_beat >= _BEAT_S:
            self._last_beat = time.monotonic()
            for entry in self._playing:
                self._budget.learn(entry)
            state = "paused" if self.steering.paused and not self.steering.reason else "playing"
            heartbeat.update(state=state, message=self._board.progress(), cost_usd=self._board.spent_usd())
            self._observer.beat(self._board, state)
