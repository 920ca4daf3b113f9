"""Turning options into the configuration of a new game, or checking them against a resumed game's."""

import os
import platform
import secrets
from collections.abc import Iterator
from datetime import UTC, datetime

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import openra_is_set_up
from decision_ra.engines.protocol import Backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.game.adjudication import RULES
from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.setup import MAX_SEED, EngineName, MapInfo
from decision_ra.match.options import MatchOptions
from decision_ra.match.sides import find_factions, side_handicaps
from decision_ra.players.roster import load_roster
from decision_ra.players.source import source_hash
from decision_ra.players.specs import Roster, parse_spec
from decision_ra.players.trust import is_trusted, require_trusted
from decision_ra.records.config import (
    BatchKind,
    EarlierInterface,
    PlayerConfig,
    RuntimeConfig,
    SeatedPlayer,
    key_variables_of,
)
from decision_ra.records.folder import GameFolder
from decision_ra.records.privacy import public_name
from decision_ra.system.text import digest, nearest, one_line
from decision_ra.version import VERSION

LITE_NOTICE = "OpenRA is not set up, so the embedded lite engine plays. To set OpenRA up: decision-ra setup"


def new_game_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def named_engine(flag: str | None) -> EngineName | None:
    """The engine that the flag, or else the environment, asks for; None for `auto`."""
    source, value = ("--engine", flag) if flag else ("DECISION_RA_ENGINE", os.getenv("DECISION_RA_ENGINE"))
    match (value or "").strip().lower():
        case "" | "auto":
            return None
        case "openra":
            return "openra"
        case "lite":
            return "lite"
    raise Refused(f"{source} is {one_line(str(value), 40)!r}.", hint="Use auto, openra or lite.")


def choose_engine(flag: str | None) -> EngineName:
    return named_engine(flag) or ("openra" if openra_is_set_up() else "lite")


def with_roster(options: MatchOptions, roster: Roster | None = None) -> MatchOptions:
    """The options with all that their roster adds. It is read only once, since it may be a pipe."""
    roster = roster or load_roster(options.roster)
    specs = {slot: spec for slot, spec in options.players().items() if isinstance(spec, str)}
    players = {str(slot): parse_spec(spec, roster) for slot, spec in specs.items()}
    variables = key_variables_of(roster.values(), *options.key_variables)
    return options.model_copy(update={**players, "roster": None, "key_variables": variables})


def given_players(options: MatchOptions) -> dict[Slot, PlayerConfig]:
    roster = load_roster(options.roster)
    return {
        slot: parse_spec(player, roster) if isinstance(player, str) else player
        for slot, player in options.players().items()
        if player is not None
    }


def find_map(backend: Backend, name: str | None) -> MapInfo:
    maps = backend.maps()
    wanted = _letters(backend.default_map if name is None else name)
    for info in maps:
        if wanted in (_letters(info.name), _letters(info.title)):
            return info
    names = [info.name for info in maps]
    near = nearest(wanted, names, 1)
    guess = f"Did you mean {near[0]}? " if near else ""
    raise Refused(
        f"The {backend.info().name} engine has no two-player map {one_line(str(name), 60)!r}.",
        hint=f"{guess}Its maps: {', '.join(names)}.",
    )


def plan_game(
    options: MatchOptions, players: dict[Slot, PlayerConfig], game_id: str, backend: Backend
) -> RuntimeConfig:
    if missing := [f"--{slot}" for slot in SLOTS if slot not in players]:
        raise Refused(
            f"A match needs {' and '.join(missing)}.",
            hint="For example: run-match --a script:macro --b cpu:normal",
        )
    seed = secrets.randbelow(MAX_SEED) if options.seed is None else options.seed
    handicaps = side_handicaps(options.handicap)
    players = {slot: player.with_handicap(handicaps[slot]) for slot, player in players.items()}
    seated = seat_players(players, find_factions(backend, options.factions, seed))
    return RuntimeConfig(
        game_id=game_id,
        started_at=timestamp(),
        version=VERSION,
        engine=backend.info(),
        map=find_map(backend, options.map),
        seed=seed,
        limits=options.limits(),
        players=seated,
        interface_version=INTERFACE_VERSION,
        video=options.video is not False,
        camera=options.camera or "auto",
        last_turn=options.last_turn,
        batch=options.batch,
        adjudication=RULES[-1] if options.adjudicate else None,
        key_variables=key_variables_of(players.values(), *options.key_variables),
        host={
            "system": f"{platform.system()} {platform.release()}",
            "machine": platform.machine(),
            "cpus": str(os.cpu_count()),
            "python": platform.python_version(),
        },
    )


def seat_players(players: dict[Slot, PlayerConfig], factions: dict[Slot, str]) -> dict[Slot, SeatedPlayer]:
    names = {slot: public_name(player) for slot, player in players.items()}
    same_name = names["a"].casefold() == names["b"].casefold()
    return {
        slot: SeatedPlayer(
            **dict(player.anchored())
            | {"name": names[slot] + f" ({slot.upper()})" * same_name, "faction": factions[slot]}
        )
        for slot, player in players.items()
    }


def resumed_config(config: RuntimeConfig, options: MatchOptions, backend: Backend) -> RuntimeConfig:
    """The recorded configuration with any new limits. Whatever else is given must match it."""
    _same_flag("game id", config.game_id, options.game_id)
    _same_flag("last_turn", config.last_turn, options.last_turn)
    for what, then, now in fixed_options(config, options, backend):
        _same_flag(what, then, now)
    if options.adjudicate is not None:
        switch = {True: "--adjudicate", False: "--no-adjudicate"}
        _same_flag("the option", switch[config.adjudication is not None], switch[options.adjudicate])
    players = config.players | {
        slot: _same_player(f"player {slot}", config.players[slot], player)
        for slot, player in given_players(options).items()
    }
    video = config.video if options.video is None else options.video
    filming = {"video": video, "camera": options.camera or config.camera}
    # A batch's limits replace any that one of its games was given when it was resumed alone.
    limits = options.limits(config.limits.without_caps() if options.batch else config.limits)
    variables = key_variables_of(config.players.values(), *config.key_variables, *options.key_variables)
    return config.model_copy(
        update={"limits": limits, "players": players, "key_variables": variables, **filming}
        | {"batch": options.batch or config.batch}
    )


def require_trusted_players(config: RuntimeConfig, options: MatchOptions) -> None:
    for slot, named in options.players().items():
        if named is None:
            require_trusted(config.players[slot], f"--{slot}")


def fixed_options(
    config: RuntimeConfig, options: MatchOptions, backend: Backend
) -> Iterator[tuple[str, object, object]]:
    """Each option that would make another game: its name, its recorded value, and the given one or None."""
    yield "engine", config.engine.name, named_engine(options.engine) if options.engine else None
    yield "seed", config.seed, options.seed
    yield "--max-ticks", config.limits.max_ticks, options.given("max_ticks")
    if options.map is not None:
        yield "map", config.map.name, find_map(backend, options.map).name
    if options.factions is not None:
        for slot, faction in find_factions(backend, options.factions, config.seed).items():
            yield f"player {slot}'s faction", config.players[slot].faction, faction
    if options.handicap is not None:
        then = (config.players[slot].handicap for slot in SLOTS)
        now = side_handicaps(options.handicap).values()
        yield "--handicap", ",".join(map(str, then)), ",".join(map(str, now))


def _same_player(who: str, seated: SeatedPlayer, given: PlayerConfig) -> SeatedPlayer:
    """Its server may have moved, its key may be in another variable, and its source may have changed."""
    given = given.with_source(seated.source_hash)
    if seated.is_withheld:
        return _restored_player(who, seated, given)
    if given.identity() != seated.identity():
        _same_flag(who, seated.spec, given.spec)
        for name, value in seated.settings:
            _same_flag(f"{who}'s {name}", _brief(value), _brief(getattr(given.settings, name)))
        _same_flag(who, seated.identity(), given.identity())
    # Someone else's folder must not choose where the command runs.
    directory = seated.directory if is_trusted(seated) and not given.directory else given.anchored().directory
    moved = {
        "spec": given.spec,
        "base_url": given.base_url,
        "settings": given.settings,
        "directory": directory,
    }
    return seated.model_copy(update=moved)


def _restored_player(who: str, seated: SeatedPlayer, given: PlayerConfig) -> SeatedPlayer:
    """A public copy keeps enough of a player to know it again."""
    if given.identity_hash() != seated.identity_hash():
        raise Refused(
            f"Cannot resume: {given.spec} is not the {who} that this public copy withholds.",
            hint="Give the spec that it began with, or fork the game with --from and --turn.",
        )
    return seated.model_copy(
        update=dict(given.anchored()) | {"name": seated.name, "handicap": seated.handicap}
    )


def with_present_sources(
    config: RuntimeConfig, options: MatchOptions, folder: GameFolder, emit: Emit
) -> RuntimeConfig:
    """A program that has changed takes the seat if it has not played yet. Otherwise the game is not rated."""
    players, changed = dict(config.players), set(config.changed_programs)
    for slot, player in config.players.items():
        if player.source_hash is None or slot in changed:
            continue
        given = options.players()[slot]
        now = source_hash(player)
        if player.is_python_object and isinstance(given, PlayerConfig):
            now = given.source_hash
        if now in (None, player.source_hash):
            continue
        has_played = any(entry.slot == slot for entry in folder.read_journal())
        if options.batch and not (has_played and options.batch.kind == "tournament"):
            raise changed_since_entered(player, options.batch.kind)
        if has_played:
            changed.add(slot)
            text = (
                f"The source of {player.name} has changed. Two versions play this game, so it is not rated."
            )
            emit(Notice(text, is_warning=True))
        else:
            players[slot] = player.with_source(now)
    return config.model_copy(update={"players": players, "changed_programs": tuple(sorted(changed))})


def changed_since_entered(player: PlayerConfig, kind: BatchKind) -> Refused:
    """A batch's results for one player must all be of one version."""
    other_way = (
        "repeat the fork in another --out"
        if kind == "forks"
        else "name it again with --player, which enters it as a new player who plays all its games anew"
    )
    return Refused(
        f"The source of {player.name} is not the version that was entered.",
        hint=f"Restore that version (on a cluster, on every worker), or {other_way}.",
    )


def with_present_interface(config: RuntimeConfig, folder: GameFolder, emit: Emit) -> RuntimeConfig:
    """An older release's game continues with today's prompt, after the last turn that anyone answered."""
    if config.interface_version >= INTERFACE_VERSION:
        require_same_install("interface version", config.interface_version, INTERFACE_VERSION)
        return config
    # A call that got no reply does not tie its turn to the old briefing.
    answered = [
        entry.turn for entry in folder.read_journal() if entry.answer or (entry.call and entry.call.content)
    ]
    answered += [row.turn for row in folder.read_decisions() if row.briefing is not None]
    mixed_with = config.mixed_with
    if answered:
        mixed_with += (earlier_interface(config, max(answered)),)
        text = (
            f"This game began with interface version {config.interface_version}, and continues with version"
        )
        emit(Notice(f"{text} {INTERFACE_VERSION}. It is marked as mixed, and is not rated.", is_warning=True))
    no_prompt = {"system_prompt": None, "system_prompt_hash": None}
    players = {slot: player.model_copy(update=no_prompt) for slot, player in config.players.items()}
    return config.model_copy(
        update={"interface_version": INTERFACE_VERSION, "mixed_with": mixed_with, "players": players}
    )


def earlier_interface(config: RuntimeConfig, last_turn: int) -> EarlierInterface:
    prompts = {slot: each.system_prompt for slot, each in config.players.items() if each.system_prompt}
    return EarlierInterface(
        interface_version=config.interface_version, last_turn=last_turn, system_prompts=prompts
    )


def check_same_rules(config: RuntimeConfig, backend: Backend) -> None:
    """Refuse when this install would make another game of the same orders."""
    then, now = config.engine, backend.info()
    require_same_install(f"{then.name} engine version", then.version, now.version)
    require_same_install("art", then.art, now.art)
    require_same_install(f"{then.name} engine rules", then.rules_hash, now.rules_hash)
    hashes = {info.name: info.hash for info in backend.maps()}
    require_same_install(f"map {config.map.name}", config.map.hash, hashes.get(config.map.name, "none"))


def require_same_install(what: str, then: object, now: object) -> None:
    if then != now:
        raise Refused(
            f"The game was played with {what} {then}, and this install has {now}.",
            hint="Use the install that played it, or start a new game with another --game-id.",
        )


def _same_flag(what: str, then: object, now: object) -> None:
    if now is not None and now != then:
        raise Refused(
            f"Cannot resume: the game began with {what} {then}, not {now}.",
            hint="Leave that option out, or start a new game in another --out.",
        )


def _brief(setting: object) -> str:
    text = "unset" if setting is None else str(setting)
    return text if len(text) <= 40 and text.isprintable() else f"of hash {digest(text)}"


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name[:200].lower()))
