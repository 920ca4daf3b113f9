"""The lines of chat.jsonl: what a side was sent, and what was played of its reply."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from decision_ra.commander.schema import in_schema_form
from decision_ra.game.base import SLOTS
from decision_ra.players.model.completion import is_cut_off
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, read_reply, up_to_end_of_turn
from decision_ra.records.chats import ChatLog
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Call, Decision, Message

Row = dict[str, Any]

_HAS_REPLY = (None, "unreadable", "truncated", "refused")
FIELDS: dict[str, type] = {
    **dict.fromkeys(["game_key", "game_id"], str),
    "turn": int,
    **dict.fromkeys(["slot", "player", "kind", "model", "settings", "engine"], str),
    "interface_version": int,
    **dict.fromkeys(["corrected", "whole", "played"], bool),
    **dict.fromkeys(["outcome", "end_reason"], str),
}
"""Besides `messages`. None is ever null, since some loaders take each one's type from the first lines."""


class Exchange(NamedTuple):
    messages: list[Message]
    whole: bool
    """The reply was not cut off, and if it was the turn's, all of it could be read."""
    played: bool
    """It is the reply of the turn, and not a step of a Python player's towards that."""


class Exchanges:
    def __init__(self, config: RuntimeConfig) -> None:
        self._config, self._logs = config, {slot: ChatLog() for slot in SLOTS}

    def of(self, row: Decision, calls: Sequence[Call]) -> Iterator[Exchange]:
        """Give it each row of the log, once and in order."""
        chats = [self._logs[row.slot].read(chat) for chat in row.chats]
        if row.turn < self._config.first_turn or not row.briefing or row.error not in _HAS_REPLY:
            return
        player, cut = self._config.players[row.slot], {call.content for call in calls if is_cut_off(call)}
        was_read = not (row.error or row.error_detail) and len(row.reply) < MAX_LOGGED_LENGTH - 1
        if player.traits.is_built_in or player.traits.is_human:
            yield from self._plain(row, orjson.dumps(in_schema_form(row)).decode(), is_whole=was_read)
        elif not chats:
            text = up_to_end_of_turn(row.reply)
            yield from self._plain(row, text, is_whole=was_read and row.reply not in cut and _says(text, row))
        for *sent, reply in chats:
            text = up_to_end_of_turn(reply["content"])
            is_played = _says(text, row)
            is_whole = was_read and reply["content"] not in cut and (is_played or not player.traits.is_model)
            yield Exchange([*sent, {"role": "assistant", "content": text}], is_whole, is_played)

    def _plain(self, row: Decision, reply: str, *, is_whole: bool) -> Iterator[Exchange]:
        texts = {"system": self._system_prompt(row), "user": row.briefing, "assistant": reply}
        if reply:
            messages = [{"role": role, "content": text} for role, text in texts.items() if text]
            yield Exchange(messages, is_whole, not row.error)

    def _system_prompt(self, row: Decision) -> str | None:
        """A program or a guest is offered ours, but what it sends to its own model is not known."""
        player = self._config.players[row.slot]
        if player.traits.pays_for_itself and player.traits.reply_form != "tool":
            return None
        for earlier in self._config.mixed_with:
            if row.turn <= earlier.last_turn:
                return earlier.system_prompts.get(row.slot)
        return player.system_prompt


def _says(text: str, row: Decision) -> bool:
    """Whether the text reads, whole, as the commands that were played."""
    answer = read_reply(text)
    return not (row.error or answer.error_detail) and answer.commands == row.commands
