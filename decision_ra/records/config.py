"""runtime_config.json: all that is needed to repeat or resume a game.

It holds no key. It is the one file of a game that holds its players' commands, folders and addresses.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from decision_ra.errors import Refused
from decision_ra.game.adjudication import AdjudicationRule
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import (
    DEFAULT_FACTION,
    MAX_SEED,
    CpuLevel,
    EngineInfo,
    GameSetup,
    Handicap,
    MapInfo,
    Side,
)
from decision_ra.records import BothPlayers, Record
from decision_ra.records.kinds import TRAITS, PlayerKind, Traits
from decision_ra.system.text import digest, one_line

MAX_TICKS = 1_000_000
MAX_NAME_LENGTH = 48
_CLIENT_NAME = re.compile(
    r".*mcp[- ]client|mcp|claude-(code|ai)|cursor-vscode|visual studio code|cline|opencode",
    re.IGNORECASE,
)
"""What well-known MCP clients call themselves. In a game that does not say who gave a name, it decides."""

CameraMode = Literal["auto", "map"]
BatchKind = Literal["tournament", "bench", "forks"]


class ModelSettings(Frozen):
    reasoning_effort: str | None = None
    max_tokens: int | None = None
    provider: str | None = None
    prompt: str | None = None
    """The text of the player's prompt file, which follows the system prompt."""
    system_prompt: str | None = None
    """The text of its system prompt file, with placeholders for the parts of ours."""
    temperature: float | None = None
    memory: Literal["notes", "conversation"] = "notes"
    memory_tokens: int | None = None
    """Set for a conversation, and only then."""
    key_variable: str | None = None
    extra_body: dict[str, Any] = {}
    args: dict[str, Any] = {}
    """For a Python class."""
    turn_seconds: int | None = None
    """A human's deadline."""
    replica: int | None = None
    """It changes nothing but the player's identity."""


class Withheld(Frozen):
    """What stands in a public copy for the private parts of a player."""

    parts: tuple[str, ...]
    """Those without which it cannot play, such as `command` or `address`."""
    identity_hash: str
    player_id: str
    """Both as they were before anything was left out, and without any handicap."""


class PlayerConfig(Frozen):
    """A parsed spec."""

    kind: PlayerKind
    spec: str
    """In its clean form, without the display name."""
    name: str
    model: str | None = None
    base_url: str | None = None
    """Of a `local` model."""
    level: CpuLevel | None = None
    script: str | None = None
    command: tuple[str, ...] = ()
    directory: str | None = None
    """Where `command` was given, so that a resume from elsewhere finds it."""
    source_hash: str | None = None
    """Of a program's source files. None if they were not found, and in a game that did not record it."""
    named_by: Literal["person", "client"] | None = None
    """Of an MCP player. None in a game that did not record it."""
    settings: ModelSettings = ModelSettings()
    presets: dict[str, "PlayerConfig"] = {}
    """The roster's models that a Python class may ask for."""
    handicap: Handicap = 0
    """No part of a spec or of `identity`. Set it through `with_handicap`, so that the name shows it."""
    withheld: Withheld | None = None

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        for name in self.traits.needs:
            if not getattr(self, name) and (name == "model" or not self.is_withheld):
                raise ValueError(f"a player of the kind {self.kind} needs a {name}")
        if self.level and not self.traits.in_engine:
            raise ValueError("only a cpu player has a level")
        if self.source_hash is not None and not self.traits.is_agent:
            raise ValueError("only a program has a source")
        if self.traits.in_process and len(self.command) not in (0, 2):
            raise ValueError("a python player's command is a file or module, and a class")
        return self

    def working_folder(self) -> Path:
        return Path(self.directory) if self.directory and Path(self.directory).is_dir() else Path.cwd()

    def anchored(self) -> Self:
        """With the folder in which its command runs, so that it is found from anywhere."""
        return self.model_copy(update={"directory": str(self.working_folder()) if self.command else None})

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]

    @property
    def is_python_object(self) -> bool:
        """It lived in the program that called `play_match`, so no folder holds it."""
        return self.traits.in_process and not (self.command or self.is_withheld)

    @property
    def is_unnamed(self) -> bool:
        """It has only its MCP client's name, which every model behind that client shares."""
        if self.named_by or self.kind != "mcp":
            return self.named_by == "client"
        return bool(_CLIENT_NAME.fullmatch(self.name))

    @property
    def is_withheld(self) -> bool:
        """True if a public copy leaves out something that it needs to play."""
        return bool(self.withheld and self.withheld.parts)

    def require_playable(self, slot: Slot) -> None:
        if self.withheld and self.withheld.parts:
            raise Refused(
                f"This is a public copy, which withholds the {' and '.join(self.withheld.parts)} "
                f"of player {slot} ({one_line(self.name)}).",
                hint=f"Add --{slot} SPEC to say who plays, or use the original game's folder.",
            )

    def identity_hash(self) -> str:
        """Unlike `identity`, it is the same in a public copy as in the original."""
        return self.withheld.identity_hash if self.withheld else digest(self.identity())

    def identity(self) -> str:
        """Equal for two specs that are one player, whatever they are called or keyed."""
        fields = {"kind", "model", "level", "script", "command", "source_hash"}
        who = self.model_dump(include=fields, exclude_defaults=True)
        how = self.settings.model_dump(exclude={"key_variable"}, exclude_defaults=True)
        if self.presets:
            how["presets"] = {name: preset.identity() for name, preset in self.presets.items()}
        return json.dumps(who | how, sort_keys=True)

    def with_source(self, source_hash: str | None) -> Self:
        return self.model_copy(update={"source_hash": source_hash})

    def with_handicap(self, handicap: int) -> Self:
        name = self.name.replace(_handicap_tag(self.handicap), "").removesuffix(_handicap_tag(handicap))
        name += _handicap_tag(handicap)
        return (
            self
            if handicap == self.handicap
            else self.model_copy(update={"name": name, "handicap": handicap})
        )

    def is_version_of(self, other: "PlayerConfig") -> bool:
        """They differ at most in the contents of their source files."""
        is_alike = self.with_source(other.source_hash).identity_hash() == other.identity_hash()
        return is_alike and self.handicap == other.handicap

    def may_be(self, other: "PlayerConfig") -> bool:
        """They are versions of one program, and one of the two versions is unknown."""
        is_unknown = (self.source_hash is None) != (other.source_hash is None)
        return is_unknown and self.is_version_of(other)


def _handicap_tag(handicap: int) -> str:
    return f" ({handicap}% handicap)" if handicap else ""


def split_at_handicap(name: str) -> tuple[str, str]:
    """The part of a name that may be cut to fit, and the rest, which begins with its handicap."""
    found = re.search(r" \(\d+% handicap\)", name)
    return (name[: found.start()], name[found.start() :]) if found else (name, "")


def player_id(player: PlayerConfig) -> str:
    """What ratings know it by."""
    return id_with_handicap(id_without_handicap(player), player.handicap)


def id_with_handicap(own: str, handicap: int) -> str:
    """Each handicap makes another entrant of a player."""
    return digest(f"{own} handicap {handicap}") if handicap else own


def id_without_handicap(player: PlayerConfig) -> str:
    if player.withheld:
        return player.withheld.player_id
    return digest(
        player.identity() + (player.with_handicap(0).name if player.traits.is_known_by_name else "")
    )


def display_name(text: str) -> str:
    return one_line(text, MAX_NAME_LENGTH)


def with_their_presets(players: Iterable[PlayerConfig]) -> list[PlayerConfig]:
    return [each for player in players for each in (player, *player.presets.values())]


def key_variables_of(players: Iterable[PlayerConfig], *more: str) -> tuple[str, ...]:
    named = (player.settings.key_variable for player in with_their_presets(players))
    return tuple(sorted({*more, *filter(None, named)}))


class SeatedPlayer(PlayerConfig):
    faction: str = DEFAULT_FACTION
    system_prompt: str | None = None
    system_prompt_hash: str | None = None


class Limits(Frozen):
    """The fields have the names of their flags, and a description that completes "Give ...".

    Files and the remote protocol use the aliases.
    """

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, validate_by_name=True, serialize_by_alias=True
    )

    max_ticks: int = Field(
        default=30_000,
        ge=1,
        le=MAX_TICKS,
        description=f"a whole number from 1 to {MAX_TICKS}. A 20-minute game is 30000 ticks",
    )
    max_cost: float | None = Field(default=None, gt=0, alias="max_cost_usd", description="dollars above 0")
    max_time: float | None = Field(default=None, gt=0, alias="max_time_s", description="seconds above 0")
    turn_timeout: float = Field(default=300, gt=0, alias="turn_timeout_s", description="seconds above 0")
    outage_limit: float = Field(default=600, ge=0, alias="outage_limit_s", description="0 or more seconds")

    def without_caps(self) -> Self:
        """Without the limits on cost and time, which belong to whoever pays for a run."""
        return self.model_copy(update={"max_cost": None, "max_time": None})


class BatchMark(Frozen):
    """What a game knows of the batch that played it, wherever it is copied."""

    kind: BatchKind
    is_capped: bool
    is_sequential: bool
    """The batch has stopped or gone on by who was winning, as with --until-separated."""
    benched: Slot | None = None
    """The side that a bench rates. The other is a rung of the ladder."""


class EarlierInterface(Frozen):
    """The first turns of a game that a later release continued."""

    interface_version: int
    last_turn: int
    system_prompts: dict[Slot, str]


class ForkOrigin(Frozen):
    """Where a fork's inherited turns come from. Their rows keep their usage, but the fork did not pay it."""

    game_id: str
    turn: int = Field(ge=1)
    """The first turn that is played anew. The turns before it are inherited."""
    players: BothPlayers[SeatedPlayer]
    """Who played the inherited turns, with the system prompts that they had."""
    forked_from: "ForkOrigin | None" = None
    """Set when `players` themselves took over at an earlier turn."""
    log_hash: str = ""
    """Of the inherited lines of decisions.jsonl, which have no journal to be compared with."""


class RuntimeConfig(Record):
    interface_version: int = 1
    """It rises whenever what a player sees or can do changes."""
    game_id: str
    started_at: str
    version: str
    """Of decision-ra."""
    engine: EngineInfo
    map: MapInfo
    seed: int = Field(ge=0, le=MAX_SEED)
    limits: Limits
    players: BothPlayers[SeatedPlayer]
    video: bool
    camera: CameraMode = "auto"
    host: dict[str, str]
    key_variables: tuple[str, ...] = ()
    """The names of the variables that are known to hold keys, also of players who are not in this game."""
    mixed_with: tuple[EarlierInterface, ...] = ()
    """Oldest first. A game that has any is mixed, and is never rated."""
    changed_programs: tuple[Slot, ...] = ()
    """The sides that a second version of their program continued. A game that has any is never rated."""
    forked_from: ForkOrigin | None = None
    last_turn: int | None = Field(default=None, ge=1)
    """The game is cut off once this turn has been played out. The players are not told."""
    adjudication: AdjudicationRule | None = None
    """The players are not told of this either."""
    stepped: bool = False
    """A program stepped it as a `Game`, and so could look ahead. It is never rated."""
    reseeds: dict[int, int] = {}
    """The turns in which a copy of it was given a new seed, each with that seed."""
    batch: BatchMark | None = None
    public_copy: bool = False

    @property
    def is_paid(self) -> bool:
        return any(player.traits.is_model for player in self.players.values())

    @property
    def has_human(self) -> bool:
        return any(player.traits.is_human for player in self.players.values())

    @property
    def edge_of_a(self) -> int:
        return self.players["b"].handicap - self.players["a"].handicap

    @property
    def benched(self) -> Slot | None:
        return self.batch.benched if self.batch else None

    @property
    def first_turn(self) -> int:
        """The first turn that is not inherited."""
        return self.forked_from.turn if self.forked_from else 1

    def players_at(self, turn: int) -> dict[Slot, SeatedPlayer]:
        """Who played that turn. Only in a fork's inherited turns can it be others than `players`."""
        players, origin = self.players, self.forked_from
        while origin and turn < origin.turn:
            players, origin = origin.players, origin.forked_from
        return players

    def replaced_at(self, turn: int) -> list[Slot]:
        """The sides that another player takes over in that turn."""
        before, now = self.players_at(turn - 1), self.players_at(turn)
        if before is now:
            return []
        return [slot for slot in now if before[slot].identity_hash() != now[slot].identity_hash()]

    def seated_at(self, slot: Slot) -> int:
        """The turn from which the side's present player has played it."""
        turns = range(self.first_turn, 1, -1)
        return next((turn for turn in turns if slot in self.replaced_at(turn)), 1)

    def interface_at(self, turn: int) -> int:
        earlier = (each.interface_version for each in self.mixed_with if turn <= each.last_turn)
        return next(earlier, self.interface_version)

    def setup(self) -> GameSetup:
        sides = {
            slot: Side(name=player.name, faction=player.faction, cpu=player.level, handicap=player.handicap)
            for slot, player in self.players.items()
        }
        return GameSetup(map=self.map.name, seed=self.seed, sides=sides)
