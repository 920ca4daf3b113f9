"""What the user asked for, and tournament.json, which holds the settings from one run to the next."""

import shlex
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from decision_ra.batch.games import DEFAULT_MAX_CALLS, MAX_JOBS
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import Executor
from decision_ra.game.base import Frozen
from decision_ra.game.setup import EngineName
from decision_ra.match.options import MatchOptions, flag, refuse_placeholder
from decision_ra.match.plan import named_engine
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import Roster, parse_spec
from decision_ra.records import Record
from decision_ra.records.config import Limits, PlayerConfig, key_variables_of
from decision_ra.records.folder import TOURNAMENT_NAME, read_record, require_only
from decision_ra.results.names import distinct_names, entry_id, extended_labels, require_labels
from decision_ra.tournament.setup import TournamentSetup, resolve_setup

GAMES_FOLDER = "games"
DEFAULT_SEED = 1
SEPARATING_ROUNDS = 50
"""The default with --until-separated. It nearly always separates players who are 200 Elo apart."""
MAX_PLAYERS = 100
MAX_GAMES = 100_000
SHORTEST_SAFE_CAP = {"openra": 28_000, "lite": 16_000}
"""From this cap, script:greedy loses to every baseline that beats it at all. See studies.shortest_cap."""
_GAME_PATTERN = "r[0-9]*_*_vs_*"


class TournamentOptions(Frozen):
    """Raises Refused for a bad value. None means that an option was not given, so the folder's applies."""

    out: Path | None = None
    players: tuple[str, ...] = ()
    anchor: str | None = None
    rounds: int | None = None
    maps: tuple[str, ...] = ()
    jobs: int | None = None
    max_calls: int | None = None
    cluster: str | None = None
    until_separated: bool | None = None
    match: MatchOptions = MatchOptions()
    """The options of a single match. Its cost and time limits are for the whole tournament."""

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """Takes the tournament's own options and a match's alike."""
        given = {name: value for name, value in flags.items() if value is not None}
        own = {name: given.pop(name) for name in cls.model_fields if name in given}
        return cls(**own, match=MatchOptions(**given))

    def resume_command(self, command: str) -> str:
        flags = {"--out": self.out, "--jobs": self.jobs, "--cluster": self.cluster}
        given = [str(word) for flag, value in flags.items() if value is not None for word in (flag, value)]
        return shlex.join(["decision-ra", command, *given])

    @model_validator(mode="after")
    def _check(self) -> Self:
        texts = [("player", spec) for spec in self.players] + [("map", name) for name in self.maps]
        for name, text in [*texts, ("anchor", self.anchor), ("cluster", self.cluster), ("out", self.out)]:
            refuse_placeholder(name, text)
        for name, most in {"rounds": MAX_GAMES // 2, "jobs": MAX_JOBS, "max_calls": MAX_JOBS * 2}.items():
            if (count := getattr(self, name)) is not None and not 1 <= count <= most:
                raise Refused(f"{flag(name)} cannot be {count}.", hint=f"Give a number from 1 to {most}.")
        return self


class TournamentConfig(Record):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    setup: TournamentSetup = Field(validation_alias="ground", serialization_alias="ground")
    seed: int
    """The seed of the first round."""
    rounds: int = Field(ge=1, le=MAX_GAMES // 2)
    players: dict[str, PlayerConfig]
    """By id, including the anchor."""
    anchor: str | None
    labels: dict[str, str]
    """The name in game ids of every player who was ever entered. A new display name does not change it."""
    limits: Limits
    """The cost and time limits are for the whole tournament."""
    max_calls: int = Field(ge=1)
    video: bool
    until_separated: bool = False
    adjudicate: bool = False
    """For the games that begin from now on."""
    key_variables: tuple[str, ...] = ()
    """The names of the variables that are known to hold keys, also of players who are not entered."""
    jobs: int | None = Field(default=None, ge=1, le=MAX_JOBS)
    cluster: str | None = None
    """`jobs` and `cluster` are those of the last run. Only `decision-ra resume` uses them again."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.players) < 2:
            raise ValueError("it has fewer than two players")
        if self.anchor is not None and self.anchor not in self.players:
            raise ValueError("its anchor is not one of its players")
        require_labels(self.players, self.labels)
        if not self.setup.maps:
            raise ValueError("it has no map")
        return self


def games_on_disk(out: Path) -> list[Path]:
    """Including the games of players and rounds that are no longer entered."""
    return sorted(path for path in (out / GAMES_FOLDER).glob(_GAME_PATTERN) if path.is_dir())


def read_config(out: Path | None) -> TournamentConfig | None:
    if out is None:
        return None
    if (out / TOURNAMENT_NAME).is_file():
        return read_record(out / TOURNAMENT_NAME, TournamentConfig)
    require_only(out, TOURNAMENT_NAME)
    if games_on_disk(out):
        raise Refused(
            f"{out} holds a tournament's games but no {TOURNAMENT_NAME}.",
            hint="Restore it, or choose another --out.",
        )
    return None


def entered_players(
    options: TournamentOptions, earlier: TournamentConfig | None
) -> tuple[dict[str, PlayerConfig], str | None]:
    """The players by id, under names that differ, and the anchor's id. A lone player joins the folder's."""
    if earlier is not None and not options.players and options.anchor is None:
        return earlier.players, earlier.anchor
    roster = load_roster(options.match.roster)
    entered = earlier.players if earlier else {}
    players = parse_players(options, roster, entered)
    if earlier is not None and not players:
        players = dict(earlier.players)
    anchor = None
    if options.anchor is not None:
        opponent = parse_spec(options.anchor, roster)
        anchor = entry_id(opponent, players.values(), entered | players)
        players.setdefault(anchor, opponent)
    if earlier is not None and len(players) == 1:
        players, anchor = earlier.players | players, anchor or earlier.anchor
    if len(players) > MAX_PLAYERS + (anchor is not None):
        raise Refused(
            f"A tournament takes up to {MAX_PLAYERS} players.",
            hint="Split it, and give the parts to `decision-ra rate`.",
        )
    if any(player.kind == "remote" for player in players.values()):
        raise Refused(
            "A remote player cannot enter a tournament.",
            hint="Play its games with run-match, and give them to `decision-ra rate`.",
        )
    if len(players) < 2:
        raise Refused(
            "A tournament needs two or more players.",
            hint="For example: decision-ra tournament --player script:rush --player cpu:easy --out DIR",
        )
    return with_distinct_names(players), anchor


def parse_players(
    options: TournamentOptions, roster: Roster, entered: Mapping[str, PlayerConfig]
) -> dict[str, PlayerConfig]:
    """Each --player by its id. `entered` are those that the folder has."""
    players: dict[str, PlayerConfig] = {}
    given = [parse_spec(spec, roster) for spec in options.players]
    for player in given:
        if (twin := players.setdefault(entry_id(player, given, entered), player)) is not player:
            raise Refused(
                f"{twin.name} and {player.name} are one player: a player is its model, settings and prompt, "
                "not its name.",
                hint="Enter it once, or give one other settings in a --roster.",
            )
    return players


def with_distinct_names(players: dict[str, PlayerConfig]) -> dict[str, PlayerConfig]:
    return {key: _entered(players[key], name) for key, name in distinct_names(players).items()}


def _entered(player: PlayerConfig, name: str) -> PlayerConfig:
    directory = str(player.working_folder()) if player.command else None
    return player.model_copy(update={"name": name, "directory": directory})


async def make_config(
    options: TournamentOptions, earlier: TournamentConfig | None, executor: Executor, emit: Emit
) -> TournamentConfig:
    players, anchor = entered_players(options, earlier)
    match = options.match
    rounds = options.rounds or _default_rounds(options, earlier)
    games = 2 * rounds * (len(players) - 1 if anchor else len(players) * (len(players) - 1) // 2)
    if games > MAX_GAMES:
        raise Refused(
            f"That is {games} games, and a tournament takes up to {MAX_GAMES}.", hint="Lower --rounds."
        )
    if earlier is None:
        resolve = partial(resolve_setup, named_engine(match.engine), options.maps, match.factions)
        setup = await executor.call(resolve, emit)
    else:
        setup = await _continued_setup(options, earlier, executor, emit)
    known = [*players.values(), *load_roster(match.roster).values()]
    known += earlier.players.values() if earlier else ()
    return TournamentConfig(
        setup=setup,
        seed=earlier.seed if earlier else DEFAULT_SEED if match.seed is None else match.seed,
        rounds=rounds,
        players=players,
        anchor=anchor,
        labels=extended_labels(earlier.labels if earlier else {}, players),
        limits=match.limits(earlier.limits.model_copy(update={"max_time": None}) if earlier else None),
        max_calls=options.max_calls or (earlier.max_calls if earlier else DEFAULT_MAX_CALLS),
        video=_switch(match.video, bool(earlier and earlier.video)),
        until_separated=_switch(options.until_separated, bool(earlier and earlier.until_separated)),
        adjudicate=_switch(match.adjudicate, bool(earlier and earlier.adjudicate)),
        key_variables=key_variables_of(known, *(earlier.key_variables if earlier else ())),
        jobs=options.jobs,
        cluster=options.cluster,
    )


def _default_rounds(options: TournamentOptions, earlier: TournamentConfig | None) -> int:
    rounds, was_sequential = (earlier.rounds, earlier.until_separated) if earlier else (1, False)
    if was_sequential and options.until_separated is False:
        raise Refused(
            f"Without --until-separated, every two players would play all {rounds} rounds.",
            hint="Add --rounds N to say how many you want.",
        )
    return max(rounds, SEPARATING_ROUNDS) if options.until_separated and not was_sequential else rounds


def _switch(given: bool | None, earlier: bool) -> bool:
    return earlier if given is None else given


def unconfirmed_paid_players(
    options: TournamentOptions, engine: EngineName, players: dict[str, PlayerConfig], *, is_continued: bool
) -> Refused | None:
    """Why play may not start, if it would pay for games on lite that nobody asked for.

    A folder that is continued has already settled the engine.
    """
    paid = [
        player.name
        for player in players.values()
        if player.kind == "openrouter" or player.settings.key_variable
    ]
    asked_for_lite = (options.match.engine or "").strip().lower() == "lite"
    if is_continued or not paid or asked_for_lite or engine != "lite":
        return None
    return Refused(
        f"Paid players ({', '.join(paid)}) would play on the lite engine, whose games are never rated with "
        "OpenRA's.",
        hint="Add --engine lite if you mean that, or set OpenRA up: decision-ra setup",
    )


def short_cap_warning(config: TournamentConfig, *, is_continued: bool) -> Notice | None:
    engine, cap = config.setup.install.engine, config.limits.max_ticks
    shortest = SHORTEST_SAFE_CAP[engine]
    if cap >= shortest:
        return None
    text = (
        f"At --max-ticks {cap}, a player who only builds refineries can beat the baselines on score, so the "
        f"ratings may not show who plays best. On {engine}, use --max-ticks {shortest} or more"
    )
    return Notice(f"{text}, with another --out." if is_continued else f"{text}.", is_warning=True)


async def _continued_setup(
    options: TournamentOptions, earlier: TournamentConfig, executor: Executor, emit: Emit
) -> TournamentSetup:
    """Only the interface version may change, when a later release continues the tournament."""
    match, then = options.match, earlier.setup

    def require_same(option: str, recorded: object, given: object) -> None:
        if given is not None and given != recorded:
            raise Refused(
                f"The tournament in {options.out} began with {option} {recorded}, not {given}.",
                hint="Leave that option out, or choose another --out.",
            )

    require_same("--engine", then.install.engine, named_engine(match.engine) if match.engine else None)
    require_same("--seed", earlier.seed, match.seed)
    require_same("--max-ticks", earlier.limits.max_ticks, match.given("max_ticks"))
    maps, factions = options.maps or then.maps, match.factions or then.factions
    now = await executor.call(partial(resolve_setup, then.install.engine, maps, factions), emit)
    require_same("--map", ",".join(sorted(then.maps)), ",".join(sorted(now.maps)))
    require_same("--factions", then.factions, now.factions)
    version = max(then.install.interface_version, now.install.interface_version)
    then.install.model_copy(update={"interface_version": version}).require(now.install)
    if version != then.install.interface_version:
        text = (
            f"This tournament began with interface version {then.install.interface_version}. Games that are "
            f"played from now on have version {version}, and are rated apart from the earlier ones."
        )
        emit(Notice(text, is_warning=True))
    return then.model_copy(update={"install": now.install})
