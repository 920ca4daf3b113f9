"""The lines of the agent protocol. `python -m decision_ra.players.agent.messages` prints their schema."""

import json
from typing import Any, Literal, Self

from pydantic import Field, TypeAdapter

from decision_ra.game.base import Frozen, Slot
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.self_reported import ReportedUsage
from decision_ra.records.log import CommandResult
from decision_ra.records.result import Result

PROTOCOL_VERSION = 1


class GameStarted(Intro):
    """The first line that a program reads, also after a restart or a resume."""

    type: Literal["game_started"] = "game_started"
    protocol_version: int = PROTOCOL_VERSION


class DecisionNeeded(Turn):
    """Answer this with one AgentReply, within `deadline_s` seconds."""

    type: Literal["decision_needed"] = "decision_needed"
    available_commands: dict[str, str] = Field(description="Each command type, with how to write it.")


class ActionSubmitted(Frozen):
    """What became of a turn's commands, in their order."""

    type: Literal["action_submitted"] = "action_submitted"
    turn: int
    results: tuple[CommandResult, ...]
    error: str | None = Field(description="Why the turn was passed, if it was.")


class GameFinished(Frozen):
    """The last line. Standard input closes after it."""

    type: Literal["game_finished"] = "game_finished"
    outcome: Literal["won", "lost", "draw"]
    winner: str | None
    winner_slot: Slot | None
    end_reason: Literal["elimination", "score", "surrender", "forfeit", "draw", "adjudication"]
    end_tick: int
    scores: dict[Slot, int]

    @classmethod
    def of(cls, result: Result, slot: Slot) -> Self:
        return cls(
            outcome="won" if result.winner_slot == slot else "lost" if result.winner_slot else "draw",
            scores={side: player.score for side, player in result.players.items()},
            **result.model_dump(include={"winner", "winner_slot", "end_reason", "end_tick"}),
        )


class AgentReply(Frozen):
    """The one kind of line that a program writes."""

    commands: list[dict[str, Any]]
    turn: int | None = Field(None, description="The turn that this answers.")
    thoughts: str = ""
    notes: str | None = Field(None, description="Shown back in the next briefing.")
    usage: ReportedUsage | None = None


def json_schema() -> dict[str, Any]:
    lines: TypeAdapter[object] = TypeAdapter(
        GameStarted | DecisionNeeded | ActionSubmitted | GameFinished | AgentReply
    )
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "decision-ra agent protocol"}
    schema: dict[str, Any] = head | lines.json_schema()
    for message in (GameStarted, DecisionNeeded, ActionSubmitted, GameFinished):
        schema["$defs"][message.__name__]["required"] = list(message.model_fields)
    return schema


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
