"""A game's folder as anyone may see it. Whatever is shown, shared or rated is read through this."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.records.chats import without_reasoning
from decision_ra.records.config import ForkOrigin, RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, Decision, JournalEntry
from decision_ra.records.names import folder_label
from decision_ra.records.privacy import (
    PrivateStrings,
    R,
    public_facts,
    public_model,
    public_name,
    public_player,
    public_text,
)
from decision_ra.records.result import Result
from decision_ra.system.text import digest

M = TypeVar("M", bound=Frozen)

_HOST_FACTS = ("system", "machine", "cpus", "python")
_TEXTS = (
    *("briefing", "reply", "content", "reasoning", "thoughts", "notes", "commands"),
    *("model", "provider", "finish_reason", "detail", "error_detail"),
)
"""The fields of a row, an answer or a call that hold free text."""


class PublicFolder(GameFolder):
    """Its players are public ones, and asterisks stand wherever a player repeated something private."""

    def __init__(self, path: Path, stored: RuntimeConfig | None = None) -> None:
        super().__init__(path)
        self.stored = stored or super().read_config()
        self.has_hidden_words = False
        """True once it has read a reply or a briefing in which something had to be hidden."""
        self._private = PrivateStrings(_everyone(self.stored), self.stored.key_variables)

    def read_config(self) -> RuntimeConfig:
        return self._public_config

    def read_result(self) -> Result | None:
        result = super().read_result()
        return result and self.public_result(result)

    def public_result(self, result: Result) -> Result:
        config, players = self._public_config, {}
        for slot, side in result.players.items():
            models, providers = Counter[str](), Counter[str]()
            for name, count in side.llm.models.items():
                models[self._private.hide(public_model(name, self.stored.players[slot].model))] += count
            for name, count in side.llm.providers.items():
                providers[self._private.hide(public_text(name))] += count
            use = changed(side.llm, models=dict(models), providers=dict(providers))
            players[slot] = changed(
                side, name=config.players[slot].name, spec=config.players[slot].spec, llm=use
            )
        winner = result.winner_slot and config.players[result.winner_slot].name
        return changed(result, game_id=config.game_id, winner=winner, players=players)

    def read_decisions(self, skip: int = 0) -> Iterator[Decision]:
        for row in super().read_decisions(skip):
            row = self._reply(row, row.turn, row.slot)
            if any(self._private.hide(each.message) != each.message for each in row.results):
                results = (changed(each, message=self._private.hide(each.message)) for each in row.results)
                row = changed(row, results=tuple(results))
            yield row

    def read_journal(self) -> Iterator[JournalEntry]:
        for entry in super().read_journal():
            parts = {"pending": entry.pending, "call": entry.call, "answer": entry.answer}
            public = {name: self._reply(part, entry.turn, entry.slot) for name, part in parts.items() if part}
            yield changed(entry, **public)

    def _reply(self, reply: R, turn: int, slot: Slot) -> R:
        reply = public_facts(reply, self.stored.players_at(turn)[slot])
        texts = ((name, text) for name in _TEXTS if (text := vars(reply).get(name)))
        hidden = {name: public for name, text in texts if (public := self._private.hide_in(text)) != text}
        self.has_hidden_words |= not hidden.keys().isdisjoint(("reply", "notes", "commands", "briefing"))
        # Reasoning that was handed back may be encrypted, so nothing in it could be hidden.
        if isinstance(reply, Call) and reply.reasoning_fields:
            hidden["reasoning_fields"] = {}
        if isinstance(reply, Answer) and reply.chats:
            hidden["chats"] = tuple(
                changed(chat, messages=self._private.hide_in(tuple(without_reasoning(chat.messages))))
                for chat in reply.chats
            )
        return changed(reply, **hidden) if hidden else reply

    @cached_property
    def _public_config(self) -> RuntimeConfig:
        config = self.stored
        return changed(
            config,
            game_id=self._game_id(config.game_id),
            players=self._players(config.players),
            # A kernel's release can name a company or a machine.
            host={name: config.host[name].partition(" ")[0] for name in _HOST_FACTS if name in config.host},
            key_variables=(),
            mixed_with=tuple(
                changed(each, system_prompts=self._private.hide_in(each.system_prompts))
                for each in config.mixed_with
            ),
            forked_from=self._origin(config.forked_from),
        )

    def _origin(self, origin: ForkOrigin | None) -> ForkOrigin | None:
        return origin and changed(
            origin,
            game_id=self._game_id(origin.game_id),
            players=self._players(origin.players),
            forked_from=self._origin(origin.forked_from),
        )

    def _players(self, players: dict[Slot, SeatedPlayer]) -> dict[Slot, SeatedPlayer]:
        public = {slot: public_player(players[slot], self._private) for slot in SLOTS}
        if public["a"].name == public["b"].name and players["a"].name != players["b"].name:
            return {
                slot: changed(each, name=f"{each.name} ({slot.upper()})") for slot, each in public.items()
            }
        return public

    def _game_id(self, game_id: str) -> str:
        """A batch's ids are made of its players' names."""
        public = public_text(game_id)
        # Only a command or a server can have put something private into a name.
        for player in (each for each in _everyone(self.stored) if each.command or each.base_url):
            unseated = changed(player, name=re.sub(r" \([AB]\)$", "", player.name))
            if (name := public_name(unseated)) != unseated.name:
                labels = (folder_label(each, ()) for each in (unseated, changed(unseated, name=name)))
                public = public.replace(next(labels), next(labels))
        return game_id if public == game_id else f"{public}-{digest(game_id)[:6]}"


def _everyone(config: RuntimeConfig) -> Iterator[SeatedPlayer]:
    game: RuntimeConfig | ForkOrigin | None = config
    while game:
        yield from game.players.values()
        game = game.forked_from


def changed(record: M, **changes: Any) -> M:
    return record.model_copy(update=changes)
