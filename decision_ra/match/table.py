"""One engine with the players' seats. Every call blocks, and knows nothing of who answers."""

from dataclasses import dataclass
from pathlib import Path

from decision_ra.commander.seat import Seat
from decision_ra.engines.protocol import Backend, Engine
from decision_ra.game.base import Slot
from decision_ra.game.standing import Standing
from decision_ra.players.protocol import Intro, Turn
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Answer, CommandResult


@dataclass(frozen=True)
class Outcome:
    results: tuple[CommandResult, ...]
    surrendered: bool


class Table:
    _engine: Engine

    def __init__(self, config: RuntimeConfig) -> None:
        self._config = config
        self._seats: dict[Slot, Seat] = {}
        self._closed = False

    def open(self, backend: Backend) -> dict[Slot, Intro]:
        self._engine = backend.start(self._config.setup())
        if self._closed:  # The match was cancelled while the engine was starting.
            self.close()
            return {}
        for slot, player in self._config.players.items():
            if player.kind != "cpu":
                self._seats[slot] = Seat(self._engine, slot, player.faction, self._config.limits.max_ticks)
        return {slot: self._intro(slot) for slot in self._seats}

    def play_until(self, tick: int) -> Standing:
        """Stops short of the tick only when a side is eliminated."""
        while True:
            standing = self._engine.advance(tick)
            if standing.eliminated or standing.tick >= tick:
                return standing
            for slot in standing.woken:
                self._seats[slot].tend()

    def brief(self, turn: int, tick: int) -> dict[Slot, Turn]:
        deadline_s = self._config.limits.turn_timeout_s
        briefs = {slot: seat.brief(turn) for slot, seat in self._seats.items()}
        return {
            slot: Turn(turn=turn, tick=tick, briefing=briefing, view=view, deadline_s=deadline_s)
            for slot, (briefing, view) in briefs.items()
        }

    def execute(self, answers: dict[Slot, Answer]) -> dict[Slot, Outcome]:
        """Check the commands and hand their orders to the engine, which applies them when play goes on."""
        return {
            slot: Outcome(tuple(seat.execute(answers[slot])), seat.surrendered)
            for slot, seat in self._seats.items()
        }

    def finish(self, winner: Slot | None, replay: Path) -> None:
        self._engine.finish(winner, replay)

    def close(self) -> None:
        self._closed = True
        if hasattr(self, "_engine"):
            self._engine.close()

    def _intro(self, slot: Slot) -> Intro:
        config, seat = self._config, self._seats[slot]
        return Intro(
            game_id=config.game_id,
            engine=config.engine.name,
            slot=slot,
            max_ticks=config.limits.max_ticks,
            system_prompt=seat.system_prompt,
            guide=seat.guide,
        ).with_own_prompt(config.players[slot].settings.prompt)
