"""The data that the report's scripts read: a line of JSON for the whole game, and then one for each turn."""

import base64
import gzip
import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, islice, zip_longest
from typing import Any

import orjson
from markupsafe import Markup

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot
from decision_ra.records.chats import ChatLog
from decision_ra.records.config import SeatedPlayer
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.log import NO_TEXTS, Call, CommandResult, Decision, JournalEntry, calls_by_turn
from decision_ra.records.scenes import Frame, Scene
from decision_ra.results.history import GameHistory
from decision_ra.results.moments import find_fights
from decision_ra.system.text import one_line

TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND
VIDEO_SPEED = 6

Attempts = dict[tuple[int, Slot], list[Call]]


def packed(lines: Iterable[object]) -> Markup:
    """The lines of JSON, compressed with gzip and written in base64. The same lines give the same text."""
    text = b"\n".join(map(orjson.dumps, lines))
    return Markup(base64.b64encode(gzip.compress(text, mtime=0)).decode())


def packed_map(game: GameHistory) -> Markup | None:
    """The board, and then each frame."""
    with suppress(Refused):
        frames = list(islice(game.folder.read_frames(), len(game.series["a"])))
        if (board := game.folder.read_board()) and frames:
            return packed([board.model_dump(), *map(frame_data, frames)])
    return None


def frame_data(frame: Frame) -> dict[str, Any]:
    sides = {slot: scene_data(scene) for slot, scene in frame.sides.items()}
    return {"tick": frame.tick, "referee": scene_data(frame.referee), "sides": sides}


def scene_data(scene: Scene) -> dict[str, Any]:
    """The actors are in columns, which compress far better than rows."""
    return {
        "actors": [*zip(*scene.actors, strict=True)],
        "ore": scene.ore,
        "arrows": [*map(tuple, scene.arrows)],
    }


def read_attempts(game: GameHistory) -> Attempts:
    """The calls of each turn in which one had a fault. Only those with a fault keep their texts."""

    def trimmed(entry: JournalEntry) -> JournalEntry:
        if entry.call is None or entry.call.error:
            return entry
        call = entry.call.model_copy(update=NO_TEXTS)
        return entry.model_copy(update={"call": call})

    turns = calls_by_turn(map(trimmed, game.folder.read_journal()), (), with_texts=True)
    return {key: calls for key, calls in turns.items() if any(call.error for call in calls)}


def timeline(game: GameHistory, attempts: Attempts) -> dict[str, Any]:
    """What the page needs of every turn at once: the charts' lines, the fights and what went wrong."""
    ticks = [snapshot.tick for snapshot in game.snapshots]
    return {
        "ticksPerSecond": TICKS_PER_SECOND,
        "videoSpeed": VIDEO_SPEED,
        "turns": len(game.series["a"]),
        "ticks": ticks,
        "fights": [fight.model_dump() for fight in find_fights(game)],
        "names": _names(game.config.players),
        "inherited": [{"turns": each.last_turn, "names": _names(each.players)} for each in game.inherited],
        "sides": {slot: _side_timeline(game, slot, ticks, attempts) for slot in SLOTS},
    }


def _names(players: dict[Slot, SeatedPlayer]) -> dict[Slot, str]:
    return {slot: one_line(player.name) for slot, player in players.items()}


def _side_timeline(game: GameHistory, slot: Slot, ticks: list[int], attempts: Attempts) -> dict[str, Any]:
    stats = [snapshot.stats[slot] for snapshot in game.snapshots]
    turns = game.series[slot]
    paid = [Cost.of(None) if turn.inherited else turn.cost for turn in turns]
    costs = list(accumulate(cost.total_usd for cost in paid))
    # The line ends on the total, which in an unfinished game includes the interrupted turn.
    total, last = game.cost(slot), len(ticks) - 1
    costs[last:] = [total.total_usd]
    estimated = [index for index, cost in enumerate(paid) if cost.is_estimate] + [last] * total.is_estimate
    return {
        "winProbability": game.win_probabilities[slot],
        "score": [each.score for each in stats],
        "army": [each.army_value for each in stats],
        "incomePerMinute": _per_minute([each.earned for each in stats], ticks),
        "cost": [round(cost, 6) for cost in costs] if total.is_known else None,
        "firstEstimate": min(estimated, default=None),
        "credits": [each.credits for each in stats],
        "units": [each.units for each in stats],
        "buildings": [each.buildings for each in stats],
        "power": [each.power_provided - each.power_drained for each in stats],
        "errors": [turn.error for turn in turns],
        "refusals": [Counter(turn.refusals) for turn in turns],
        "retried": [len(attempts.get((turn.turn, slot), ())) > 1 for turn in turns],
        "partlyRead": [turn.partly_read for turn in turns],
    }


def _per_minute(income: list[int], ticks: list[int]) -> list[int]:
    """Measured over the last minute, since harvesters deliver in loads."""
    rates = []
    for now, tick in enumerate(ticks):
        then = max(bisect_left(ticks, tick - TICKS_PER_MINUTE) - 1, 0)
        gained = income[now] - income[then]
        rates.append(round(gained * TICKS_PER_MINUTE / max(tick - ticks[then], TICKS_PER_MINUTE)))
    return rates


def details(game: GameHistory, attempts: Attempts) -> Iterator[dict[Slot, dict[str, Any]]]:
    """The long texts, read as the page is written. By then a game in play may have more turns."""
    logs = {slot: ChatLog() for slot in SLOTS}
    for turn in islice(game.iter_turns(), len(game.series["a"])):
        yield {s: _detail(row, attempts.get((row.turn, s), []), logs[s]) for s, row in turn.rows.items()}


def _detail(row: Decision, calls: list[Call], log: ChatLog) -> dict[str, Any]:
    if row.briefing is None:
        return {"waited": True} if row.waited else {}
    texts = {"thoughts", "briefing", "reply", "reasoning", "notes", "error_detail"}
    facts = {"latency_s", "usage", "model", "provider"}
    commands = [command_data(*pair) for pair in zip_longest(row.commands, row.results)]
    logged = row.model_dump(include=texts | facts, exclude_none=True)
    retries = {"attempts": [_attempt(call) for call in calls]} if len(calls) > 1 else {}
    chats = {"chats": "\n\n".join(_chat_text(row, log))} if row.chats else {}
    return logged | retries | chats | {"commands": commands, "cost": cost_text(Cost.of(row.usage))}


def _chat_text(row: Decision, log: ChatLog) -> Iterator[str]:
    """Without what the page shows elsewhere."""
    for number, chat in enumerate(row.chats, 1):
        earlier = len(log.read(chat)) - len(chat.messages)
        after = f", after {earlier} earlier message{'s' * (earlier > 1)}" if earlier else ""
        yield f"=== Request {number}{after} ==="
        for message in chat.messages:
            text = message["content"].replace(row.briefing, "[the briefing]")
            yield f"{message['role']}:\n{'[the raw reply]' if text == row.reply else text}"


def _attempt(call: Call) -> dict[str, Any]:
    return call.model_dump(exclude_none=True, exclude={"without", "reasoning_fields", "request_hash"}) | {
        "cost": cost_text(Cost.of(call.usage))
    }


def command_data(command: object, result: CommandResult | None) -> dict[str, object]:
    """A command is any JSON value that a player wrote."""
    if isinstance(command, dict) and isinstance(command.get("type"), str):
        verb = command["type"]
        rest = "  ".join(f"{key}={_plain(value)}" for key, value in command.items() if key != "type")
    else:
        verb, rest = "", json.dumps(command, ensure_ascii=False)
    return {"verb": verb, "rest": rest, **(result.model_dump() if result else {})}


def _plain(value: object) -> str:
    is_word = isinstance(value, str) and value.replace("_", "").isalnum()
    return str(value) if is_word else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
