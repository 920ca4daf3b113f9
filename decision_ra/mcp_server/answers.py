"""The text of the tools' answers. It holds only what the client's side may know, and names the next call."""

import json
import shlex

from decision_ra.errors import Suspended
from decision_ra.game.base import SLOTS, clock, turn_count
from decision_ra.mcp_server.driver import SLOT, AnsweredTurn
from decision_ra.mcp_server.game import HostedGame
from decision_ra.mcp_server.request import HOW_TO_BE_RATED
from decision_ra.players.protocol import Turn
from decision_ra.records.result import Result
from decision_ra.system.text import one_line


def describe(game: HostedGame, *, with_game: bool = False, with_rules: bool = False) -> str:
    """Where the game stands. The rules come with the first turn that the client is shown."""
    driver, turn = game.driver, game.driver.open_turn
    rules = ""
    if driver.intro and game.is_in_play and (with_rules or (turn and not game.rules_were_sent)):
        rules = driver.intro.system_prompt.rstrip()
        game.rules_were_sent = True
    if game.result:
        state = _ending(game, game.result)
    elif game.failure:
        state = _failure(game)
    elif turn:
        limit = f", within {driver.deadline_s:g} s of the turn's start" if driver.deadline_s else ""
        state = f"{turn.briefing}\n\nNext: call act with turn={turn.turn} and your commands{limit}."
    else:
        state = f"Still waiting: {_delay(game)}.\nNext: call observe."
    heading = _heading(game) if with_game or rules else ""
    return "\n\n".join(filter(None, (heading, rules, _results(driver.last, turn), state)))


def continue_call(out: str) -> str:
    return f"new_game with out={json.dumps(out, ensure_ascii=False)}"


def _heading(game: HostedGame) -> str:
    if (config := game.config) is None or not game.is_in_play:
        return ""
    ticks = config.limits.max_ticks
    own, other = (config.players[slot].handicap for slot in SLOTS)
    handicaps = f" (handicaps: yours {own}%, its {other}%)" * bool(own or other)
    unrated = f" Tell the person now that this game is not rated. {HOW_TO_BE_RATED}"
    return (
        f"You play {config.players['b'].spec}{handicaps} on the {config.engine.name} engine, "
        f"for at most {turn_count(ticks)} turns. "
        f"If this server is restarted, continue by calling {continue_call(game.out)}."
    ) + unrated * (config.players[SLOT].is_unnamed and game.driver.last is None)


def _results(last: AnsweredTurn | None, turn: Turn | None) -> str:
    """A briefing lists them itself, unless it had to be shortened."""
    if last is None or not last.results:
        return ""
    if turn and [each.message for each in turn.view.results] == [each.message for each in last.results]:
        return ""
    lines = (f"- {n}. {'ok' if r.ok else 'REFUSED'} {r.message}" for n, r in enumerate(last.results, 1))
    return "\n".join([f"YOUR COMMANDS IN TURN {last.turn}:", *lines])


def _delay(game: HostedGame) -> str:
    last = game.driver.last
    if game.control.paused:
        return "a person has paused the game"
    if game.folder.result.exists():
        return "the game is over, and its report is being written"
    if last is None or not game.driver.has_offered:
        return f"the game in {game.out} is starting"
    if last.results is None:
        return f"your commands for turn {last.turn} are saved, and the opponent is thinking"
    return "the game is being played up to your next turn"


def _failure(game: HostedGame) -> str:
    if game.config is None:
        return f"{game.failure}\nNext: call new_game again once that is fixed."
    if isinstance(game.failure, Suspended) and game.failure.cause == "max_cost":
        step = "tell the person, who can start this server with a higher --max-cost. Then call"
    else:
        step = f"tell the person, who can read more with `decision-ra status {shlex.quote(game.out)}`."
        step += " To continue, call"
    return f"{game.failure} No turn is lost.\nNext: {step} {continue_call(game.out)}."


def _ending(game: HostedGame, result: Result) -> str:
    outcome = {None: "It is a draw", SLOT: "You won"}.get(result.winner_slot, "You lost")
    lines = [
        f"The game is over at {clock(result.end_tick)}. {outcome}. {one_line(result.headline())}.",
        f"Your score is {result.players['a'].score}, and the opponent's is {result.players['b'].score}.",
        f"Report: {game.folder.report}",
    ]
    finish = f"run-match --resume --out {shlex.quote(str(game.folder.path))}"
    films = game.config is not None and game.config.video
    if films and game.folder.video.exists():
        lines.append(f"Video: {game.folder.video}")
    elif films and not game.task.done():
        lines.append(f"The video is being made. If this server stops first, a person can run: {finish}")
    elif films or (game.task.done() and not game.folder.metrics.exists()):
        lines.append(f"Some of the game's files are missing. To make them, a person can run: {finish}")
    return "\n".join([*lines, "Next: nothing. To play another game, call new_game without `out`."])
