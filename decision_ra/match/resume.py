"""Checking that a resumed game is still the same game."""

from decision_ra.commander.prompt import TEMPLATE_HASH
from decision_ra.engines.protocol import Backend
from decision_ra.errors import Refused
from decision_ra.match.options import MatchOptions
from decision_ra.match.plan import find_factions, find_map, given_players, named_engine
from decision_ra.records.config import PlayerConfig, RuntimeConfig, SeatedPlayer
from decision_ra.system.text import digest


def resumed_config(config: RuntimeConfig, options: MatchOptions, backend: Backend) -> RuntimeConfig:
    """The recorded configuration with any new limits. Whatever else is given must match it."""
    _same_flag("game id", config.game_id, options.game_id)
    _same_flag("engine", config.engine.name, named_engine(options.engine) if options.engine else None)
    _same_flag("seed", config.seed, options.seed)
    _same_flag("--max-ticks", config.limits.max_ticks, options.max_ticks)
    if options.map is not None:
        _same_flag("map", config.map.name, find_map(backend, options.map).name)
    if options.factions is not None:
        for slot, faction in find_factions(backend, options.factions).items():
            _same_flag(f"player {slot}'s faction", config.players[slot].faction, faction)
    players = config.players | {
        slot: _same_player(f"player {slot}", config.players[slot], player)
        for slot, player in given_players(options).items()
    }
    video = config.video if options.video is None else options.video
    return config.model_copy(
        update={"limits": options.limits(config.limits), "video": video, "players": players}
    )


def _same_player(who: str, seated: SeatedPlayer, given: PlayerConfig) -> SeatedPlayer:
    """Its server may have moved, and its key may be in another variable."""
    if given.identity() != seated.identity():
        _same_flag(who, seated.spec, given.spec)
        for name, value in seated.settings:
            _same_flag(f"{who}'s {name}", _brief(value), _brief(getattr(given.settings, name)))
        _same_flag(who, seated.identity(), given.identity())
    return seated.model_copy(
        update={"spec": given.spec, "base_url": given.base_url, "settings": given.settings}
    )


def check_same_rules(config: RuntimeConfig, backend: Backend) -> None:
    """Refuse when this install would make another game of the same orders."""
    then, now = config.engine, backend.info()
    same_install(f"{then.name} engine version", then.version, now.version)
    same_install("art", then.art, now.art)
    same_install(f"{then.name} engine rules", then.rules_hash, now.rules_hash)
    hashes = {info.name: info.hash for info in backend.maps()}
    same_install(f"map {config.map.name}", config.map.hash, hashes.get(config.map.name, "none"))


def check_same_prompt(config: RuntimeConfig) -> None:
    same_install("prompt template", config.prompt_template_hash, TEMPLATE_HASH)


def same_install(what: str, then: str, now: str) -> None:
    if then != now:
        raise Refused(
            f"The game was played with {what} {then}, and this install has {now}. "
            "Use the install that played it, or start a new game with another --game-id."
        )


def _same_flag(what: str, then: object, now: object) -> None:
    if now is not None and now != then:
        raise Refused(
            f"Cannot resume: the game began with {what} {then}, not {now}. "
            "Leave that option out, or drop --resume and give a new --game-id."
        )


def _brief(setting: object) -> str:
    text = "unset" if setting is None else str(setting)
    return text if len(text) <= 40 and text.isprintable() else f"of hash {digest(text)}"
