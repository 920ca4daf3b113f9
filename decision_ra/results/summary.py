"""summary.md. Text that someone has appended to it is kept when it is written again."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile

from decision_ra.game.base import SLOTS, Slot, clock, opponent
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import GameFolder
from decision_ra.records.model_names import is_another_model, is_router
from decision_ra.records.result import ModelUse, PlayerResult, Result
from decision_ra.results.history import GameHistory, PublicGame
from decision_ra.system.files import write_atomically
from decision_ra.system.text import markdown, one_line, percent

_END = b"<!-- Text below this line is kept when the summary is written again. -->\n"
_NOTES_HEADING = re.compile(rb"^#+ *Notes\b", re.MULTILINE | re.IGNORECASE)

_ROWS: dict[str, Callable[[PlayerResult], object]] = {
    "Player": lambda player: markdown(player.spec),
    "Faction": lambda player: player.faction,
    "Score": lambda player: player.score,
    "Assets": lambda player: player.assets_value,
    "Value destroyed": lambda player: player.value_destroyed,
    "Value lost": lambda player: player.value_lost,
    "Income": lambda player: player.stats.earned,
    "Failed turns": lambda player: f"{player.failed_turns} of {player.turns}" if player.turns else "-",
    "Idle turns": lambda player: f"{player.idle_turns} of {player.turns}" if player.turns else "-",
    "Waited turns": lambda player: player.waited_turns if player.turns else "-",
    "Model calls": lambda player: player.llm.calls,
    "Median latency": lambda player: f"{player.llm.latency_p50_s:.1f} s" if player.turns else "-",
    "Cost": lambda player: describe_cost(player.llm),
}


def write_summary(game: PublicGame) -> None:
    text = "\n".join(_lines(game)) + "\n\n"
    write_atomically(game.folder.summary, text.encode() + _END + _appended(game.folder))


def describe_cost(use: ModelUse) -> str:
    unpriced = f" (no price was reported for {use.unpriced_calls} of {use.calls} calls)"
    return cost_text(Cost.of(use)) + (unpriced if use.unpriced_calls else "")


def explain_ending(game: GameHistory) -> str | None:
    """What the headline leaves out of a forfeit or a tie-break. It is not escaped."""
    result = game.require_result()
    if result.winner_slot is None:
        return None
    if result.end_reason == "forfeit":
        return _explain_forfeit(game, opponent(result.winner_slot))
    won, lost = result.players[result.winner_slot], result.players[opponent(result.winner_slot)]
    if result.end_reason != "score" or won.score != lost.score:
        return None
    what, more, less = "destroyed more value", won.value_destroyed, lost.value_destroyed
    if more == less:
        what, more, less = "had more credits", won.stats.credits, lost.stats.credits
    return f"The scores were equal, and {won.name} {what}: {more:,} against {less:,}."


def _explain_forfeit(game: GameHistory, loser: Slot) -> str | None:
    if not (last := deque(game.iter_turns(), maxlen=1)):
        return None
    name, row = game.config.players[loser].name, last[0].rows[loser]
    detail = one_line(row.error_detail or "", 300)
    if row.forfeit:
        return f"{name} dropped out in turn {row.turn}. {detail}".rstrip()
    seated = next((turn for turn in range(row.turn, 1, -1) if loser in game.config.replaced_at(turn)), 1)
    failed = sum(1 for _ in takewhile(lambda turn: turn.error, reversed(game.series[loser][seated - 1 :])))
    return f"{name} failed {failed} turns in a row. {detail}".rstrip()


def warnings(result: Result, config: RuntimeConfig) -> Iterator[str]:
    """What a reader should know before trusting the result. The text is not escaped."""
    for slot, player in result.players.items():
        if player.turns and player.idle_turns == player.turns:
            yield f"{player.name} never acted: none of its turns had an accepted command."
        if player.llm.failures:
            yield f"{player.name} had failures: {_shares(player.llm.failures)}."
        yield from _model_warnings(player.name, player.llm, config.players[slot].model)


def _model_warnings(name: str, use: ModelUse, asked: str | None) -> Iterator[str]:
    if asked and (others := {m: count for m, count in use.models.items() if is_another_model(asked, m)}):
        yield f"{name} asked for {asked}, but another model answered: {_shares(others)}."
    for what, counted in (("model", use.models), ("provider", use.providers)):
        if len(counted) > 1 and not is_router(asked or ""):
            yield f"More than one {what} answered for {name}: {_shares(counted)}."
    if len(use.formats) > 1:
        yield f"The reply format of {name} changed during the game: {_shares(use.formats)}."
    elif use.formats and "schema" not in use.formats:
        yield f"{name} played without the reply schema, in another format: {_shares(use.formats)}."


def _shares(counted: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counted.items())


def _lines(game: GameHistory) -> Iterator[str]:
    folder, config, result = game.folder, game.config, game.require_result()
    players = [result.players[slot] for slot in SLOTS]
    west, east = (markdown(player.name) for player in players)
    art = ", placeholder art" if config.engine.art == "placeholder" else ""
    yield f"# {west} vs {east}\n"
    yield f"**{markdown(result.headline())}** at {clock(result.end_tick)} (tick {result.end_tick}).\n"
    if ending := explain_ending(game):
        yield f"{markdown(ending)}\n"
    if not game.is_decided:
        chances = [percent(game.win_probabilities[slot][-1]) for slot in SLOTS]
        yield f"The win probability there is {chances[0]} for {west} and {chances[1]} for {east}.\n"
    if config.forked_from:
        yield f"This is a fork of game {markdown(config.forked_from.game_id)} at turn {config.first_turn}."
        for each in game.inherited:
            who = " and ".join(markdown(each.players[slot].name) for slot in SLOTS)
            yield f"{who} played {each.describe()}."
        yield "The counts of turns and calls, the latency and the cost are those of the new turns.\n"
    yield (
        f"Game {markdown(result.game_id)} on {result.engine} ({markdown(config.engine.version)}{art}), "
        f"map {markdown(config.map.title)}, seed {result.seed}, state hash {result.state_hash}.\n"
    )
    yield f"| | {west} (west) | {east} (east) |\n|---|---:|---:|"
    for label, cell in _ROWS.items():
        yield f"| {label} | {cell(players[0])} | {cell(players[1])} |"
    if game.inherited:
        yield f"| Inherited turns | {players[0].inherited_turns} | {players[1].inherited_turns} |"
        yield f"| Inherited cost | {' | '.join(cost_text(game.inherited_cost(slot)) for slot in SLOTS)} |"
    if found := list(warnings(result, config)):
        yield "\n## Warnings\n"
        yield from (f"- {markdown(warning)}" for warning in found)
    files = [folder.video, folder.replay(result.engine), folder.decisions, folder.metrics]
    names = [folder.report.name, *(path.name for path in files if path.exists())]
    yield "\nFiles: " + ", ".join(f"[{name}]({name})" for name in names)


def _appended(folder: GameFolder) -> bytes:
    earlier = folder.summary.read_bytes() if folder.summary.exists() else b""
    _, marker, rest = earlier.partition(_END.rstrip())
    if marker:
        return rest.removeprefix(b"\r").removeprefix(b"\n")
    heading = _NOTES_HEADING.search(earlier)
    return b"\n" + earlier[heading.start() :] if heading else b""
