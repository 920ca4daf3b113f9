"""A game that a Python program steps, copies and saves."""

import html
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from decision_ra.commander.schema import in_schema_form
from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Copyable
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock, opponent
from decision_ra.game.standing import Verdict
from decision_ra.game.win_probability import win_probability
from decision_ra.match.fork import read_fork
from decision_ra.match.game import BaseGame
from decision_ra.match.options import MatchOptions
from decision_ra.match.plan import check_same_rules, choose_engine, given_players, new_game_id, plan_game
from decision_ra.players.python import Reply, read_python_reply
from decision_ra.players.script import SCRIPTS
from decision_ra.players.script.driver import answer as script_answer
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer, Decision
from decision_ra.records.public import changed
from decision_ra.results.history import read_game
from decision_ra.system.copying import Shared, deep_copy

_KEPT_WITH_LOG = ("config", "_scripts", "log", "results", "errors")


class Game(BaseGame):
    """`a` and `b` are `cpu:` or `script:` specs, and a side that is left out is the caller's.

    The other options are those of run-match, where `fork_from` is --from. In a fork, a cpu side stays.
    Close the game, or use it in a `with` block.
    """

    errors: Mapping[Slot, str | None] = {}
    """For each reply of the last step, why it could not be read whole, or None."""
    log: Shared[Mapping[Slot, Decision]] = Shared()
    """The rows of each turn that has been played."""

    def __init__(
        self,
        a: str | None = None,
        b: str | None = None,
        *,
        engine: str | None = None,
        seed: int | None = None,
        map: str | None = None,
        factions: str | None = None,
        handicap: str | None = None,
        max_ticks: int | None = None,
        adjudicate: bool | None = None,
        fork_from: str | os.PathLike[str] | None = None,
        turn: int | None = None,
    ) -> None:
        fields: dict[str, object] = {"engine": engine, "seed": seed, "map": map, "factions": factions}
        fields |= {"max_ticks": max_ticks, "adjudicate": adjudicate, "fork_from": fork_from, "turn": turn}
        fields |= {"handicap": handicap}
        for slot, spec in zip(SLOTS, (a, b), strict=True):
            if spec is not None and not isinstance(spec, str):
                raise Refused(
                    f"{slot} is not a spec.", hint="Leave that side out, and give its replies to step()."
                )
            fields[slot] = spec
        options = MatchOptions.model_validate(fields)
        players = given_players(options)
        for player in players.values():
            if not player.traits.is_built_in:
                raise Refused(
                    f"A Game plays only cpu: and script: players by itself, not {player.spec}.",
                    hint="Leave that side out and give its replies to step(), or use play_match.",
                )
        callers = {slot: PlayerConfig(kind="python", spec="python:Game", name=slot) for slot in SLOTS}
        scripts = {slot: each.script for slot, each in players.items() if each.script}
        if options.fork_from is None:
            backend = load_backend(choose_engine(engine))
            config = plan_game(options, callers | players, new_game_id(), backend)
            self._start(changed(config, stepped=True), backend, scripts)
            return
        originals = read_game(options.fork_from).config.players
        seats = {slot: callers[slot] for slot in SLOTS if not originals[slot].traits.in_engine} | players
        fork = read_fork(options.model_copy(update={str(slot): seats[slot] for slot in seats}), new_game_id())
        self._start(
            changed(fork.config, stepped=True), fork.backend, scripts, [each.rows for each in fork.turns]
        )

    def step(self, replies: Mapping[Slot, Reply] | None = None) -> Verdict | None:
        """Carry out a reply for each side in `turns`, and play until the caller is asked again or the end."""
        replies = {} if replies is None else replies
        self._require_running()
        example = ", ".join(f'"{slot}": {{"commands": []}}' for slot in self.turns)
        hint = f"Give one reply for each side in game.turns, as in step({{{example}}})."
        if not isinstance(replies, Mapping):
            raise Refused(f"step() takes replies by side, not a {type(replies).__name__}.", hint=hint)
        for slot in replies.keys() - self.turns.keys():
            problem = "is waiting in this turn" if slot in self.intros else "is not one of your sides"
            raise Refused(f"{slot!r:.40} {problem}.", hint=hint)
        for slot in self.turns:
            if not isinstance(replies.get(slot), Mapping | str):
                raise Refused(
                    f"The reply for side {slot!r} is missing, or is not a mapping or text.", hint=hint
                )
        answers = {slot: read_python_reply(reply) for slot, reply in replies.items()}
        self.errors = {slot: answer.error_detail for slot, answer in answers.items()}
        self.submit(answers)
        self.advance()
        results = self.results
        while self.verdict is None and self.intros and not self.turns:
            self.submit({})
            self.advance()
        self.results = results
        return self.verdict

    def submit(self, answers: Mapping[Slot, Answer]) -> None:
        super().submit(answers)
        self.log = Shared((*self.log, {slot: self.row(slot) for slot in SLOTS}))

    def replay(self, rows: Mapping[Slot, Decision], on_submit: Callable[[], object] = lambda: None) -> None:
        """The rows are kept as they are, with their usage."""
        log = Shared((*self.log, rows))
        super().replay(rows, on_submit)
        self.log = log

    def win_probability(self, slot: Slot) -> float:
        """The referee's estimate, and once the game has ended its result."""
        if slot not in SLOTS:
            raise Refused(f"There is no side {slot!r:.40}.", hint='Give "a" or "b".')
        if self.verdict:
            return self.verdict.points(slot)
        edge = self.config.edge_of_a * (1 if slot == "a" else -1)
        stats = self.stats[slot], self.stats[opponent(slot)]
        return win_probability(*stats, self.tick, self.config.limits.max_ticks, edge)

    def suggest(self, slot: Slot, script: str, *, notes: str | None = None) -> dict[str, Any]:
        """The script's reply to the present turn. Its memory is the side's notes, or else `notes`."""
        self._require_running()
        if slot not in self.turns:
            raise Refused(f"{slot!r:.40} is not asked in this turn.", hint="Give a side in game.turns.")
        view = self.turns[slot].view if notes is None else changed(self.turns[slot].view, notes=notes)
        return in_schema_form(script_answer(_script(script), self.intros[slot].guide, view, self.config.seed))

    def play_out(self, a: str | None = None, b: str | None = None) -> Verdict:
        """Play to the end, with these scripts on the caller's sides."""
        scripts = {slot: spec for slot, spec in zip(SLOTS, (a, b), strict=True) if spec is not None}
        for slot, player in self.config.players.items():
            if slot in self.intros:
                _script(scripts.get(slot), f"{slot}=")
            elif scripts.get(slot, player.spec) != player.spec:
                raise Refused(f"Side {slot!r} is played by {player.spec}.", hint=f"Leave {slot} out.")
        while self.verdict is None:
            self.step({slot: self.suggest(slot, scripts[slot]) for slot in self.turns})
        return self.verdict

    def copy(self, seed: int | None = None) -> Self:
        """An independent game. With a seed, chance takes another course from the present turn."""
        if seed is None:
            return deep_copy(self)
        seed = MatchOptions(seed=seed).seed or 0
        if not isinstance(self._engine, Copyable):
            raise Refused(
                "OpenRA takes a seed only at the start, since its replay can hold no other.",
                hint="Leave the seed out and vary the replies, or use the lite engine.",
            )
        twin = deep_copy(self)
        earlier = {turn: each for turn, each in self.config.reseeds.items() if turn < self.turn}
        twin.config = changed(self.config, reseeds=earlier | {self.turn: seed})
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game so far as a game folder. It can be stepped on."""
        from decision_ra.match.saving import save_game

        save_game(self.config_with_prompts(), self.log, Path(path))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """An engine that is another process, or is closed, is rebuilt from the log."""
        if isinstance(self._engine, Copyable) and not self._is_closed:
            return vars(self)
        return {name: getattr(self, name) for name in _KEPT_WITH_LOG}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_engine" not in state:
            backend = load_backend(state["config"].engine.name)
            check_same_rules(state["config"], backend)
            self._start(state["config"], backend, state["_scripts"], state["log"])
        vars(self).update(state)

    def _repr_html_(self) -> str | None:
        """For notebooks."""
        from decision_ra.pages.loader import render_page
        from decision_ra.results.report_data import frame_data

        if self._is_closed:
            return None
        names = {slot: player.name for slot, player in self.config.players.items()}
        data = {"board": self.board().model_dump(), "frame": frame_data(self.frame()), "names": names}
        data |= {"ticksPerSecond": TICKS_PER_SECOND}
        page = render_page("position", heading=f"Turn {self.turn}, {clock(self.tick)}", data=data)
        frame = 'title="Map" sandbox="allow-scripts" width="100%" height="500" style="border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'

    def _require_running(self) -> None:
        if self.verdict is not None or self._is_closed:
            state = "has ended" if self.verdict else "is closed"
            raise Refused(f"The game {state}, so it takes no more steps.", hint="Start a new Game.")


def _script(spec: object, keyword: str = "") -> str:
    for name in SCRIPTS:
        if spec == f"script:{name}":
            return name
    choices = ", ".join(f'{keyword}"script:{name}"' for name in SCRIPTS)
    raise Refused(f"{keyword}{spec!r:.60} is not a script.", hint=f"Give one of {choices}.")
