"""The messages that a side has sent to models. Each is logged once, however many requests repeat it."""

from collections.abc import Iterable, Sequence

import orjson

from decision_ra.errors import Refused
from decision_ra.game.base import Slot
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Chat, Message


class ChatLog:
    """It numbers one side's messages from 1, in the order of the log."""

    def __init__(self) -> None:
        self._messages: list[tuple[int, Message]] = []
        """Each with the number of the one that it follows."""
        self._numbers: dict[tuple[int, bytes], int] = {}

    def read(self, chat: Chat) -> list[Message]:
        """Give it each logged chat, once and in order. Returns all its messages."""
        if not 0 <= chat.after <= len(self._messages):
            raise Refused(
                f"The log is damaged (a chat follows message {chat.after}, which it lacks).",
                hint="Restore it from a copy of the folder.",
            )
        number, messages = chat.after, []
        for message in chat.messages:
            self._messages.append((number, message))
            self._numbers[number, orjson.dumps(message)] = len(self._messages)
            number = len(self._messages)
        while number:
            number, message = self._messages[number - 1]
            messages.append(message)
        return messages[::-1]

    def write(self, messages: Sequence[Message], tokens: int = 0, limit: int = 0) -> Chat:
        """The chat must be logged next. It always holds the last message, which is the reply."""
        after = known = 0
        for message in messages[:-1]:
            if (number := self._numbers.get((after, orjson.dumps(message)))) is None:
                break
            after, known = number, known + 1
        chat = Chat(after=after, messages=tuple(messages[known:]), tokens=tokens, limit=limit)
        self.read(chat)
        return chat


def logged_chats(folder: GameFolder, slot: Slot) -> list[tuple[int, Chat]]:
    """With their turns. A fork's inherited ones are only in the log, and a guest's only in the journal."""
    turns = {row.turn: row.chats for row in folder.read_decisions() if row.slot == slot}
    turns |= {e.turn: e.answer.chats for e in folder.read_journal() if e.slot == slot and e.answer}
    return [(turn, chat) for turn in sorted(turns) for chat in turns[turn]]


def without_reasoning(messages: Iterable[Message]) -> list[Message]:
    return [{"role": message["role"], "content": message["content"]} for message in messages]
