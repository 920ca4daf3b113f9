"""Plays a side with one of the scripts."""

from collections.abc import Callable

import orjson

from decision_ra.commander.view import Guide, View
from decision_ra.errors import Refused
from decision_ra.players.protocol import Driver, Intro, Ledger, Turn
from decision_ra.players.script import SCRIPTS
from decision_ra.players.script.expert import expert
from decision_ra.players.script.lazy import macro_lazy
from decision_ra.players.script.strategies import greedy, macro, rush
from decision_ra.players.script.turn import ScriptTurn
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer


def _idle(turn: ScriptTurn) -> None:
    turn.think("I do nothing: I am the baseline that every player should beat.")


_STRATEGIES: dict[str, Callable[[ScriptTurn], None]] = {
    "idle": _idle,
    "greedy": greedy,
    "rush": rush,
    "macro": macro,
    "macro-lazy": macro_lazy,
    "expert": expert,
}


def answer(script: str, guide: Guide, view: View, seed: int = 0) -> Answer:
    """Depends on nothing but its arguments, so a resumed game continues exactly as it would have."""
    turn = ScriptTurn(guide, view, seed)
    _STRATEGIES[script](turn)
    reply = turn.reply()
    return Answer(reply=orjson.dumps(reply).decode(), **reply)


class ScriptDriver(Driver):
    _guide: Guide

    def __init__(self, config: PlayerConfig, seed: int = 0) -> None:
        if config.script is None or config.script not in SCRIPTS:
            raise Refused(f"There is no script {config.script!r}.", hint=f"Use one of: {', '.join(SCRIPTS)}.")
        self._script, self._seed = config.script, seed

    async def start(self, intro: Intro) -> None:
        self._guide = intro.guide

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        return answer(self._script, self._guide, turn.view, self._seed)
