"""What the user asked for."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from decision_ra.errors import Refused
from decision_ra.game.base import Slot
from decision_ra.game.setup import MAX_SEED
from decision_ra.match.sides import read_handicaps
from decision_ra.players.protocol import CallLimit
from decision_ra.records.config import MAX_TICKS, BatchMark, CameraMode, Limits, PlayerConfig
from decision_ra.system.secrets import redact
from decision_ra.system.text import nearest, one_line

_PLACEHOLDER = re.compile(r"\{\{.{0,80}?\}\}")


class MatchOptions(Limits):
    """Raises Refused for a bad value, and TypeError for an unknown name. None counts as not given."""

    a: str | PlayerConfig | None = None
    b: str | PlayerConfig | None = None
    game_id: str | None = Field(
        default=None,
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$",
        description="a plain name of up to 100 letters, digits, dots, dashes and underscores, "
        "starting with a letter or a digit",
    )
    out: Path | None = None
    engine: str | None = None
    seed: int | None = Field(
        default=None, ge=0, le=MAX_SEED, description=f"a whole number from 0 to {MAX_SEED}, or leave it out"
    )
    map: str | None = None
    factions: str | None = None
    handicap: tuple[int, ...] | None = None
    """One for each player: two in a match, and any number in a tournament."""
    roster: Path | None = None
    video: bool | None = None
    camera: CameraMode | None = Field(default=None, description="auto or map")
    adjudicate: bool | None = None
    resume: bool = False
    fork_from: Path | None = None
    turn: int | None = Field(
        default=None, ge=1, le=MAX_TICKS, description="the first turn to play anew, from 1"
    )
    last_turn: int | None = Field(
        default=None, ge=1, le=MAX_TICKS, description="the last turn to play, from 1"
    )
    listen: str | None = None
    advertise: str | None = None
    call_limit: CallLimit | None = None
    key_variables: tuple[str, ...] = ()
    batch: BatchMark | None = None
    """Set by the batch that plays it, which then answers for its players and its cost."""

    @model_validator(mode="wrap")
    @classmethod
    def _explain_mistakes(cls, fields: Any, validate: Callable[[Any], Self]) -> Self:
        if not isinstance(fields, dict):
            return validate(fields)
        known = {*cls.model_fields, *(field.alias for field in cls.model_fields.values())}
        for name, value in fields.items():
            if name not in known:
                near = nearest(name, cls.model_fields, 1)
                raise TypeError(
                    f"There is no option {name!r}." + (f" Did you mean {near[0]!r}?" if near else "")
                )
            refuse_placeholder(name, value)
        try:
            return validate({name: value for name, value in fields.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            name, value = str(first["loc"][0]), one_line(redact(repr(first["input"])), 60)
            wanted = name in cls.model_fields and cls.model_fields[name].description
            hint = f"Give {wanted}." if wanted else f"{first['msg']}."
            raise Refused(f"{flag(name)} cannot be {value}.", hint=hint) from None

    @field_validator("camera", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("handicap", mode="before")
    @classmethod
    def _as_figures(cls, value: object) -> tuple[int, ...]:
        return read_handicaps(value)

    @model_validator(mode="after")
    def _fork_is_complete(self) -> Self:
        if (self.fork_from is None) != (self.turn is None):
            raise Refused(
                "A fork needs both --from and --turn.",
                hint="Give a game and the first turn to play anew, as in --from games/g1 --turn 40.",
            )
        if self.turn and self.last_turn and self.last_turn < self.turn:
            raise Refused(
                f"last_turn is {self.last_turn}, which is before the fork's first turn.",
                hint=f"Give {self.turn} or more.",
            )
        return self

    def players(self) -> dict[Slot, str | PlayerConfig | None]:
        return {"a": self.a, "b": self.b}

    def given(self, name: str) -> Any:
        return getattr(self, name) if name in self.model_fields_set else None

    def limits(self, earlier: Limits | None = None) -> Limits:
        """The earlier limits, or the defaults, with those that were given in their place."""
        given = {name: getattr(self, name) for name in self.model_fields_set & Limits.model_fields.keys()}
        return (earlier or Limits()).model_copy(update=given)


def refuse_placeholder(name: str, value: object) -> None:
    if isinstance(value, str | Path) and (found := _PLACEHOLDER.search(str(value))):
        raise Refused(
            f"{flag(name)} holds the unfilled variable {found[0]}.", hint="Give that variable a value."
        )


def flag(name: str) -> str:
    if name == "last_turn":  # Only Python has it.
        return name
    return "--from" if name == "fork_from" else "--" + name.replace("_", "-")
