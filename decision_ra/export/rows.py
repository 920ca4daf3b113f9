"""One game's rows in each file of the data set, without anything private."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import orjson

from decision_ra.commander.command import Command, Rejected
from decision_ra.export.chats import Exchange, Exchanges, Row
from decision_ra.export.tables import CHAT_NAME
from decision_ra.game.base import SLOTS, Slot, turn_tick
from decision_ra.game.standing import Stats
from decision_ra.records.config import SeatedPlayer, player_id
from decision_ra.records.cost import Cost
from decision_ra.records.log import Call, Decision, Usage, calls_by_turn
from decision_ra.records.names import describe_settings
from decision_ra.records.privacy import public_text
from decision_ra.records.result import ModelUse
from decision_ra.results.history import PublicGame
from decision_ra.results.result import player_result

_TOKENS = ("prompt_tokens", "completion_tokens", "cached_tokens", "reasoning_tokens")


class GameRows:
    def __init__(self, game: PublicGame, key: str) -> None:
        self._game, self._config, self._players = game, game.config, game.config.players
        self._game_id = game.config.game_id
        self.key = f"g{key}"  # A spreadsheet could take the bare hash for a number.

    def __iter__(self) -> Iterator[tuple[str, Row]]:
        """Each row, with the name of its file."""
        game, exchanges = self._game, Exchanges(self._config)
        yield "games.csv", self._summary()
        # A game in play may have logged more turns by now than `series` holds.
        for index, turn in zip(range(len(game.series["a"])), game.iter_turns(), strict=False):
            players = self._config.players_at(turn.turn)
            for slot in SLOTS:
                row = turn.rows[slot]
                place = {"game_key": self.key, "game_id": self._game_id, "turn": turn.turn, "slot": slot}
                place |= {"player": players[slot].name, "inherited": turn.inherited}
                figures = self._turn(row, players[slot])
                figures["win_probability"] = game.win_probabilities[slot][index]
                yield "turns.csv", place | figures
                yield from (("commands.csv", place | each) for each in self._commands(row))
                found = exchanges.of(row, self._calls.get((row.turn, slot), ()))
                yield from ((CHAT_NAME, self._chat(row, exchange)) for exchange in found)

    def _summary(self) -> Row:
        config, result, logged = self._config, self._game.result, self._game.series["a"]
        row = {
            "game_key": self.key,
            "game_id": self._game_id,
            "started_at": config.started_at,
            "finished_at": result and result.finished_at,
            "version": config.version,
            "engine": config.engine.name,
            "rules_hash": config.engine.rules_hash,
            "map": config.map.name,
            "seed": config.seed,
            "max_ticks": config.limits.max_ticks,
            "interface_version": config.interface_version,
            "mixed": bool(config.mixed_with),
            "changed_program": bool(config.changed_programs),
            "finished": result is not None,
            "winner": result and result.winner_slot and self._players[result.winner_slot].name,
            "winner_slot": result and result.winner_slot,
            "end_reason": result and result.end_reason,
            "end_tick": result.end_tick if result else turn_tick(len(logged)) if logged else 0,
            "state_hash": result and result.state_hash,
            "turns": len(logged),
            "forked_from": config.forked_from and config.forked_from.game_id,
            "inherited_turns": config.first_turn - 1,
        }
        return row | {f"{slot}_{name}": value for slot in SLOTS for name, value in self._side(slot).items()}

    @cached_property
    def _calls(self) -> dict[tuple[int, Slot], list[Call]]:
        return calls_by_turn(self._game.folder.read_journal(), (), with_texts=True)

    def _was_corrected(self, row: Decision) -> bool:
        return any(call.purpose == "correct" for call in self._calls.get((row.turn, row.slot), ()))

    def _outcome(self, slot: Slot) -> str:
        result = self._game.result
        if result is None:
            return "unfinished"
        if not self._game.is_decided:
            return "undecided"
        return "draw" if result.winner_slot is None else "win" if result.winner_slot == slot else "loss"

    def _side(self, slot: Slot) -> Row:
        game, player = self._game, self._players[slot]
        if game.result:
            side = game.result.players[slot]
        else:
            side = player_result(game, slot, game.snapshots[-1].stats[slot] if game.snapshots else Stats())
        return {
            "player": player.name,
            "player_id": player_id(player),
            "kind": player.kind,
            "spec": player.spec,
            "model": player.model,
            "settings": describe_settings(player),
            "faction": player.faction,
            "handicap": player.handicap,
            "outcome": self._outcome(slot),
            "asked_turns": side.turns,
            "waited_turns": side.waited_turns,
            "failed_turns": side.failed_turns,
            "idle_turns": side.idle_turns,
            "calls": side.llm.calls,
            "latency_s": side.llm.latency_total_s,
            **_usage(side.llm, Cost.of(side.llm)),
            **_stats(side.stats),
        }

    def _turn(self, row: Decision, player: SeatedPlayer) -> Row:
        usage = row.usage or Usage(cost_usd=0)
        was_asked = row.briefing is not None
        calls = self._calls.get((row.turn, row.slot), ())
        cost = Cost.of_turn(row, player)
        if any(Cost.of(call.usage).has_unpriced_calls for call in calls):
            cost = replace(cost, has_unpriced_calls=True)
        return {
            "tick": row.tick,
            "interface_version": self._config.interface_at(row.turn),
            "asked": was_asked,
            "waited": row.waited,
            "failed": row.error is not None,
            "corrected": self._was_corrected(row),
            "commands": len(row.results),
            "refused_commands": sum(not result.ok for result in row.results),
            "calls": sum(call.error != "crash" for call in calls) or int(row.usage is not None),
            "latency_s": row.latency_s,
            **_usage(usage, cost),
            **_stats(row.stats),
            "state_hash": row.state_hash,
            "answered_as": row.model,
            "provider": row.provider,
            "error": row.error,
            "error_detail": row.error_detail and public_text(row.error_detail),
            "thoughts": row.thoughts,
            "notes": row.notes,
        }

    def _commands(self, row: Decision) -> Iterator[Row]:
        for number, (written, result) in enumerate(zip(row.commands, row.results, strict=False), 1):
            try:
                command = Command(written)
                kind, item = command.type, command.get("item")
            except Rejected:
                kind, item = "unknown", None
            yield {
                "number": number,
                "type": kind,
                "item": item if isinstance(item, str) else None,
                "ok": result.ok,
                "code": result.code,
                "message": result.message,
                "command": orjson.dumps(written).decode(),
            }

    def _chat(self, row: Decision, exchange: Exchange) -> Row:
        player = self._players[row.slot]
        return {
            **exchange._asdict(),
            "game_key": self.key,
            "game_id": self._game_id,
            "turn": row.turn,
            "slot": row.slot,
            "player": player.name,
            "kind": player.kind,
            "model": player.model or "",
            "settings": describe_settings(player),
            "engine": self._config.engine.name,
            "interface_version": self._config.interface_at(row.turn),
            "corrected": self._was_corrected(row),
            "outcome": self._outcome(row.slot),
            "end_reason": self._game.result.end_reason if self._game.result else "",
        }


def _usage(use: Usage | ModelUse, cost: Cost) -> Row:
    return {name: getattr(use, name) for name in _TOKENS} | {
        "cost_usd": cost.known_usd,
        "cost_is_estimate": cost.known_usd is not None and cost.is_estimate,
        "cost_is_self_reported": cost.is_self_reported,
    }


def _stats(stats: Stats) -> Row:
    return {"score": stats.score, **dict(stats)}
