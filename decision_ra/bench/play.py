"""The free play around a position: the turns that lead up to it, and those that show what it came to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from typing import Any

from decision_ra.bench.suite import Position, Preparation
from decision_ra.commander.view import Guide, View
from decision_ra.engines import load_backend
from decision_ra.game.base import SLOTS, Slot, opponent
from decision_ra.game.win_probability import win_probability
from decision_ra.match.game import Game
from decision_ra.players.python import read_python_reply
from decision_ra.players.script.army import Army
from decision_ra.players.script.driver import answer as script_answer
from decision_ra.players.script.strategies import macro
from decision_ra.players.script.turn import ScriptTurn
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Answer, Decision

Strategy = Callable[[Guide, View], Answer]

_SELLING_TURNS = 2
"""How long before the position buildings are sold. They take a few seconds to go."""
_EMPTYING_TURNS = 4
"""A side that sells orders nothing for so long before the position, or its queues would do the rebuilding."""


def script(name: str) -> Strategy:
    return partial(script_answer, name)


def play_turns(game: Game, strategies: Mapping[Slot, Strategy], last_turn: int) -> list[Decision]:
    """Play until that turn is over or the game is, and return the rows of the log."""
    rows: list[Decision] = []
    while game.verdict is None and game.turn <= last_turn:
        views = {slot: turn.view for slot, turn in game.turns.items()}
        game.submit({slot: strategies[slot](game.intros[slot].guide, view) for slot, view in views.items()})
        rows += map(game.row, SLOTS)
        game.advance()
    return rows


@contextmanager
def replayed(config: RuntimeConfig, rows: Iterable[Decision]) -> Iterator[Game]:
    """The game after these rows of its log. It continues past any cutoff."""
    with Game.from_config(
        config.model_copy(update={"last_turn": None}), load_backend(config.engine.name)
    ) as game:
        for _, turn in groupby(rows, key=lambda row: row.turn):
            game.replay({row.slot: row for row in turn})
        yield game


def prepare(game: Game, position: Position) -> list[Decision]:
    """Play a new game up to the position."""
    sides = {position.slot: position.own, opponent(position.slot): position.enemy}
    strategies = {slot: partial(_prepare_side, plan, position.turn) for slot, plan in sides.items()}
    return play_turns(game, strategies, position.turn - 1)


def _prepare_side(plan: Preparation, first_turn: int, guide: Guide, view: View) -> Answer:
    """It writes no notes and passes its last turn, so the player's first briefing holds nothing of it."""
    turn, turns_left = ScriptTurn(guide, view), first_turn - view.turn
    commands = []
    if turns_left == _SELLING_TURNS and (sold := [b.id for b in view.buildings if b.type in plan.sells]):
        turn.command("sell", units=sold)
    elif turns_left > (_EMPTYING_TURNS if plan.sells else 1):
        macro(base := ScriptTurn(guide, view))
        commands = [each for each in base.reply()["commands"] if _builds_up(each, plan, guide, view)]
        Army(turn).gather(turn.waypoint(plan.camp))
    reply = {"thoughts": "Setting up the position.", "commands": turn.reply()["commands"] + commands}
    return read_python_reply(reply)


def _builds_up(command: dict[str, Any], plan: Preparation, guide: Guide, view: View) -> bool:
    if "item" in command:
        return view.army_value < plan.army or not guide.products[command["item"]].damage
    return command["type"] not in ("move", "attack", "attack_move")


def chance_after(config: RuntimeConfig, rows: list[Decision], position: Position) -> float:
    """What a position's logged game came to."""
    with replayed(config, rows) as game:
        return play_out(game, position)


def play_out(game: Game, position: Position) -> float:
    """The player's chance to win, after script:macro has taken its seat for a while."""
    slot, enemy = position.slot, opponent(position.slot)
    has_taken_over = False

    def take_over(guide: Guide, view: View) -> Answer:
        """The script keeps its memory in the notes, and must not take the player's for its own."""
        nonlocal has_taken_over
        if not has_taken_over:
            view, has_taken_over = view.model_copy(update={"notes": ""}), True
        return script_answer("macro", guide, view)

    play_turns(
        game, {slot: take_over, enemy: script(position.opponent)}, position.last_turn + position.playout
    )
    if game.verdict is not None:
        return {slot: 1.0, enemy: 0.0, None: 0.5}[game.verdict.winner_slot]
    cap = game.config.limits.max_ticks
    return round(win_probability(game.stats[slot], game.stats[enemy], game.tick, cap), 4)
