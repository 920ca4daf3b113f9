"""One game: an engine, the players' seats and the rules that end it.

It is synchronous, and uses no files and no network. Everything that plays or replays a game does so here.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Self

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.commander.older import OlderSeat
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.scenes import make_board, own_scene, referee_scene, side_scene
from decision_ra.commander.seat import Seat, play_until
from decision_ra.engines.protocol import Backend, Copyable
from decision_ra.errors import Refused
from decision_ra.game.adjudication import Adjudicator
from decision_ra.game.base import SLOTS, Slot, opponent, turn_tick
from decision_ra.game.standing import EndReason, Stats, Verdict, by_losses, by_score
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.script.driver import answer as script_answer
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Answer, CommandResult, Decision, Situation, Usage
from decision_ra.records.scenes import Board, Frame, OwnScene
from decision_ra.system.text import digest

FAULTS_TO_FORFEIT = 10


class Diverged(Refused):
    """A log's commands gave another game than the one that it records."""


class BaseGame:
    """Its caller submits each turn and advances. `Game` in stepped.py is the public form."""

    config: RuntimeConfig
    intros: dict[Slot, Intro]
    """What each of the caller's sides is told before the game."""
    turns: dict[Slot, Turn]
    """The present turn of each of the caller's sides that is asked. It is empty once the game has ended."""
    waiting: set[Slot]
    """The sides that are not asked in the present turn, because of their `wait`."""
    results: dict[Slot, tuple[CommandResult, ...]]
    """What became of each command in the last step."""
    verdict: Verdict | None
    """None until the game has ended."""
    turn: int
    """The number of the present turn, from 1."""
    _briefings: dict[Slot, str]
    _answers: dict[Slot, Answer]
    """Of the present turn: the scripts' at first, and everyone's after `submit`."""

    @classmethod
    def from_config(cls, config: RuntimeConfig, backend: Backend) -> Self:
        """A recorded game at its first turn. Every side but a cpu is the caller's."""
        game = cls.__new__(cls)
        game._start(config, backend, {})
        return game

    def _start(
        self,
        config: RuntimeConfig,
        backend: Backend,
        scripts: dict[Slot, str],
        logged: Iterable[Mapping[Slot, Decision]] = (),
    ) -> None:
        self.config, self._scripts = config, scripts
        self.turn, self.verdict, self.results = 0, None, {}
        self.timeouts_in_a_row = dict.fromkeys(SLOTS, 0)
        self._faults_in_a_row = dict.fromkeys(SLOTS, 0)
        self._adjudicator = config.adjudication and Adjudicator(
            config.adjudication, config.limits.max_ticks, config.edge_of_a
        )
        self._is_closed = False
        self._engine = backend.start(config.setup())
        try:
            is_older = config.interface_at(1) < INTERFACE_VERSION
            seat = partial(OlderSeat, version_at=config.interface_at) if is_older else Seat
            self._seats: dict[Slot, Seat] = {
                slot: seat(
                    self._engine,
                    slot,
                    player.faction,
                    config.limits.max_ticks,
                    config.players[opponent(slot)].faction,
                    (player.handicap, config.players[opponent(slot)].handicap),
                )
                for slot, player in config.players.items()
                if not player.traits.in_engine
            }
            self.intros = {slot: self._intro(slot) for slot in self._seats if slot not in scripts}
            self.advance()
            for rows in logged:
                self.replay(rows)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def tick(self) -> int:
        return self.standing.tick

    @property
    def state_hash(self) -> str:
        return self.standing.state_hash

    @property
    def stats(self) -> dict[Slot, Stats]:
        """The referee's figures for both sides, without fog."""
        return self.standing.stats

    def submit(self, answers: Mapping[Slot, Answer]) -> None:
        """The first half of a step: it sets `results`, so that a turn can be logged before it is played."""
        self._answers = answers = {**self._answers, **answers, **dict.fromkeys(self.waiting, Answer())}
        self.results = {slot: tuple(seat.execute(answers[slot])) for slot, seat in self._seats.items()}
        asked = [slot for slot in self._seats if slot not in self.waiting]
        losses = {slot: loss for slot in asked if (loss := self._loss(slot, answers[slot]))}
        self.verdict = by_losses(self.standing, losses)

    def row(self, slot: Slot, usage: Usage | None = None) -> Decision:
        """The side's row of the log. Call it between `submit` and `advance`."""
        answer = self._answers.get(slot, Answer())
        return Decision(
            turn=self.turn,
            tick=self.tick,
            slot=slot,
            stats=self.stats[slot],
            state_hash=self.state_hash,
            briefing=self._briefings.get(slot),
            waited=slot in self.waiting,
            results=self.results.get(slot, ()),
            usage=usage,
            situation=self._situation(slot),
            **{name: getattr(answer, name) for name in Answer.model_fields},
        )

    def board(self) -> Board:
        return make_board(self._engine.rules(), self._engine.map())

    def scene(self, slot: Slot) -> OwnScene:
        """All that the side knows of the map."""
        return own_scene(self._seats[slot].state, slot)

    def frame(self) -> Frame:
        """For spectators. After `submit`, it has the turn's orders."""
        states = {slot: seat.state for slot, seat in self._seats.items()}
        return Frame(
            tick=self.tick,
            state_hash=self.state_hash,
            referee=referee_scene(self._engine.position(), self._engine.map(), states),
            sides={slot: side_scene(state, slot) for slot, state in states.items()},
        )

    def config_with_prompts(self) -> RuntimeConfig:
        """As a folder records it: with the system prompt that each player is given."""
        players = dict(self.config.players)
        for slot in self._seats:
            prompt = self._intro(slot).system_prompt
            recorded = {"system_prompt": prompt, "system_prompt_hash": digest(prompt)}
            players[slot] = players[slot].model_copy(update=recorded)
        return self.config.model_copy(update={"players": players})

    def advance(self) -> None:
        """The second half of a step: play to the next turn and brief the seats, unless the game ends."""
        self.turns, self.waiting, self._briefings, self._answers = {}, set(), {}, {}
        if self.verdict is None:
            if self.turn in self.config.reseeds and isinstance(self._engine, Copyable):
                self._engine.reseed(self.config.reseeds[self.turn])
            self.verdict = self._play_until(turn_tick(self.turn + 1))
        if self.verdict is not None:
            return
        self.turn += 1
        for slot in self.config.replaced_at(self.turn):
            self.timeouts_in_a_row[slot] = self._faults_in_a_row[slot] = 0
            self._seats[slot].stop_waiting()
            if self._adjudicator:
                self._adjudicator.start_again()
        deadline_s = self.config.limits.turn_timeout
        for slot, seat in self._seats.items():
            briefed = seat.brief(self.turn)
            if briefed is None:
                self.waiting.add(slot)
                continue
            briefing, view = briefed
            self._briefings[slot] = briefing
            if slot in self._scripts:
                self._answers[slot] = script_answer(self._scripts[slot], seat.guide, view, self.config.seed)
            else:
                self.turns[slot] = Turn(
                    turn=self.turn, tick=self.tick, briefing=briefing, view=view, deadline_s=deadline_s
                )

    def check(self, rows: Mapping[Slot, Decision]) -> None:
        """Raise Diverged unless these rows of a log are of the present turn of this very game."""
        for slot, row in rows.items():
            if self.verdict is not None:
                raise Diverged(f"At turn {row.turn} the game is already over.")
            if row.turn != self.turn:
                raise Diverged(f"At turn {self.turn} the log has a gap.")
            if row.state_hash != self.state_hash:
                raise Diverged(
                    f"At turn {row.turn} the state hash is {self.state_hash}, not {row.state_hash}."
                )
            if (row.tick, row.stats) != (self.tick, self.stats[slot]):
                raise Diverged(f"At turn {row.turn} player {slot}'s tick or stats differ.")
            if row.waited and not self._is_worded_as_now():
                self.skip(slot)
            if row.waited != (slot in self.waiting):
                truth = "is asked" if row.waited else "waits"
                raise Diverged(f"At turn {row.turn} player {slot} {truth}, unlike in the log.")
            if row.briefing != self._briefings.get(slot) and self._is_worded_as_now():
                raise Diverged(f"At turn {row.turn} player {slot}'s briefing differs.")
            if row.situation and self._is_worded_as_now() and row.situation != self._situation(slot):
                raise Diverged(f"At turn {row.turn} player {slot}'s situation differs.")

    def skip(self, slot: Slot) -> None:
        """What ended a `wait` in an older interface version is not known, so its log says who waited."""
        if slot in self._briefings and self._seats[slot].skip_turn():
            self.waiting.add(slot)
            self.turns.pop(slot, None)
            del self._briefings[slot]

    def replay(self, rows: Mapping[Slot, Decision], on_submit: Callable[[], object] = lambda: None) -> None:
        """Play a logged turn again, and raise Diverged unless it goes as the log says."""
        self.check(rows)
        if len(rows) < len(SLOTS):
            raise Diverged(f"At turn {self.turn} the log has a gap.")
        self.submit(rows)
        compared = attrgetter("ok", "code", "message") if self._is_worded_as_now() else attrgetter("ok")
        for slot, row in rows.items():
            if list(map(compared, row.results)) != list(map(compared, self.results.get(slot, ()))):
                raise Diverged(f"At turn {row.turn} player {slot}'s commands give other results.")
        on_submit()
        self.advance()
        if self.verdict is not None and self.turn < self.config.first_turn:
            raise Diverged(f"At turn {self.turn} the game ends, which is before the fork.")

    def save_replay(self, path: str | os.PathLike[str], *, with_tracking: bool = False) -> None:
        """Write the engine's replay of a game that has ended. This closes the game.

        With `with_tracking`, OpenRA also saves the data for the video's camera, in a file beside the replay.
        """
        if self.verdict is None or self._is_closed:
            raise Refused(
                "There is no replay to save.", hint="Save it once, after the end and before closing."
            )
        self._engine.finish(self.verdict.winner_slot, Path(path), with_tracking=with_tracking)
        self.close()

    def close(self) -> None:
        """Safe to call twice, and from another thread during a step."""
        self._is_closed = True
        self._engine.close()

    def _situation(self, slot: Slot) -> Situation | None:
        return self._seats[slot].situation() if slot in self._seats else None

    def _is_worded_as_now(self) -> bool:
        """Commands of an older interface version still give the same orders, but its texts are gone."""
        return self.config.interface_at(self.turn) == INTERFACE_VERSION

    def _play_until(self, tick: int) -> Verdict | None:
        cap = self.config.limits.max_ticks
        self.standing = standing = play_until(self._engine, self._seats, min(tick, cap))
        if standing.eliminated:
            return by_losses(standing, dict.fromkeys(standing.eliminated, "elimination"))
        if standing.tick >= cap:
            return by_score(standing)
        verdict = self._adjudicator.judge(standing) if self._adjudicator else None
        if verdict and self.turn >= self.config.first_turn:  # A fork plays at least one turn of its own.
            return verdict
        return Verdict(winner_slot=None, end_reason="cutoff") if self.turn == self.config.last_turn else None

    def _loss(self, slot: Slot, answer: Answer) -> EndReason | None:
        # A model's time-out may be its provider's fault. A program has nobody else to blame.
        player = self.config.players_at(self.turn)[slot]
        excused = answer.error == "timeout" and player.traits.may_be_late
        self.timeouts_in_a_row[slot] = self.timeouts_in_a_row[slot] + 1 if excused else 0
        self._faults_in_a_row[slot] = self._faults_in_a_row[slot] + 1 if answer.error and not excused else 0
        if self._seats[slot].surrendered:
            return "surrender"
        return "forfeit" if answer.forfeit or self._faults_in_a_row[slot] >= FAULTS_TO_FORFEIT else None

    def _intro(self, slot: Slot) -> Intro:
        config, seat = self.config, self._seats[slot]
        return Intro(
            game_id=config.game_id,
            engine=config.engine.name,
            slot=slot,
            max_ticks=config.limits.max_ticks,
            system_prompt=system_prompt(
                seat.guide, config.players[slot].traits, config.players[slot].settings
            ),
            guide=seat.guide,
        )
