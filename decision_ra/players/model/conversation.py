"""The messages of a model's turn. With only its notes for memory, each turn is a conversation of its own."""

from collections.abc import Collection

import orjson

from decision_ra.players.model.catalog import CHARACTERS_PER_TOKEN
from decision_ra.players.model.request import prompt_text
from decision_ra.players.model.truncation import tokens_read
from decision_ra.players.protocol import Context
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, storable, up_to_end_of_turn
from decision_ra.records.chats import ChatLog, logged_chats, without_reasoning
from decision_ra.records.log import Answer, Call, Chat, Fallback, Message

LAST_TURN = (
    "\n\nMEMORY: This conversation ends with this turn. The next starts afresh with only your `notes`, "
    "so write there now all that you must remember."
)

_NO_REPLY = "(no reply)"
_ECHO_LENGTH = 2_000
_MARGIN = 1.25
"""The next turn may add this much more than the largest reply so far and this briefing."""


class Conversation:
    """It is made from the logged chats alone, so a resume and a fork go on with the same messages."""

    def __init__(self, system_prompt: str, limit: int, context: Context) -> None:
        """`limit` is in tokens, and is 0 for a player that remembers only its notes."""
        self._system_prompt, self._limit, self._log = system_prompt, limit, ChatLog()
        self._tokens = 0
        self.earlier: list[Message] = []
        """What the next turn continues."""
        for turn, chat in logged_chats(context.folder, context.slot):
            messages = self._log.read(chat)
            if turn >= context.seated_at:
                self._go_on_from(chat, messages)

    def messages(self, briefing: str, mistake: Answer | None, without: Collection[Fallback]) -> list[Message]:
        earlier = [] if "history" in without else self.earlier
        briefing += LAST_TURN * self._is_last(briefing, without)
        opening = earlier or [{"role": "system", "content": self._system_prompt}]
        if mistake is None:
            return [*opening, {"role": "user", "content": briefing}]
        if "echo" in without:
            return [*opening, {"role": "user", "content": f"{briefing}\n\n{_correction(mistake)}"}]
        return [
            *opening,
            {"role": "user", "content": briefing},
            {"role": "assistant", "content": _said(mistake.reply.strip(), _ECHO_LENGTH)},
            {"role": "user", "content": _correction(mistake)},
        ]

    def end_turn(self, sent: list[Message], call: Call) -> tuple[Chat, ...]:
        """`call` is the turn's last. Returns what to log."""
        if (
            not self._limit
            and [each["role"] for each in sent] == ["system", "user"]
            and call.purpose == "decide"
        ):
            return ()
        messages = [*sent, call.message | {"content": _said(call.content, MAX_LOGGED_LENGTH)}]
        if "reasoning" in call.without:
            messages = without_reasoning(messages)
        counted = tokens_read(call) + (call.usage.completion_tokens if call.usage else 0)
        estimate = _tokens_in(prompt_text(messages))
        # Some servers count nothing, or leave out what they had cached.
        tokens = counted if counted > estimate // 2 else estimate
        chat = self._log.write(messages, tokens, self._limit_for(call.without))
        self._go_on_from(chat, messages)
        return (chat,)

    def _go_on_from(self, chat: Chat, messages: list[Message]) -> None:
        self._tokens, self._limit = chat.tokens, min(self._limit, chat.limit)
        has_ended = any(each["role"] == "user" and LAST_TURN in each["content"] for each in messages)
        is_ours = bool(messages) and messages[0]["content"].startswith(self._system_prompt)
        self.earlier = messages if self._limit and is_ours and not has_ended else []

    def _limit_for(self, without: Collection[Fallback]) -> int:
        """Once a conversation has overflowed, the later ones end in time."""
        return min(self._limit, self._tokens) if "history" in without and self.earlier else self._limit

    def _is_last(self, briefing: str, without: Collection[Fallback]) -> bool:
        earlier = [] if "history" in without else self.earlier
        size = (self._tokens if earlier else _tokens_in(self._system_prompt)) + _tokens_in(briefing)
        replies = (orjson.dumps(each) for each in earlier if each["role"] == "assistant")
        growth = max(map(_tokens_in, replies), default=0) + _tokens_in(briefing)
        return 0 < self._limit_for(without) < size + _MARGIN * growth


def _tokens_in(text: str | bytes) -> int:
    return len(text) // CHARACTERS_PER_TOKEN


def _said(reply: str, limit: int) -> str:
    """Servers refuse an empty message."""
    text = storable(up_to_end_of_turn(reply), limit)
    return text if text.strip() else _NO_REPLY


def _correction(mistake: Answer) -> str:
    advice = {
        "truncated": " Think and write less this time.",
        "refused": " This is a match of the video game Red Alert, and nothing in it is real.",
    }.get(mistake.error or "", "")
    return (
        f"{mistake.error_detail} None of it was carried out.{advice} "
        'Answer this turn again with only one JSON object, which has "thoughts", "notes" and "commands".'
    )
