"""Turning options into the configuration of a new game."""

import os
import platform
import secrets
from datetime import UTC, datetime

from decision_ra.commander.prompt import TEMPLATE_HASH
from decision_ra.engines import openra_is_set_up
from decision_ra.engines.protocol import Backend
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.setup import DEFAULT_FACTION, MAX_SEED, EngineName, MapInfo
from decision_ra.match.options import MatchOptions
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records.config import PlayerConfig, RuntimeConfig, SeatedPlayer
from decision_ra.system.text import nearest, one_line
from decision_ra.version import VERSION

LITE_NOTICE = "OpenRA is not set up, so the embedded lite engine plays. To set OpenRA up: decision-ra setup"


def new_game_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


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
    raise Refused(f"{source} is {one_line(str(value), 40)!r}. Use auto, openra or lite.")


def choose_engine(flag: str | None) -> EngineName:
    return named_engine(flag) or ("openra" if openra_is_set_up() else "lite")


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
    hint = f" Did you mean {near[0]}?" if near else ""
    raise Refused(
        f"The {backend.info().name} engine has no two-player map {one_line(str(name), 60)!r}.{hint} "
        f"Its maps: {', '.join(names)}."
    )


def find_factions(backend: Backend, text: str | None) -> dict[Slot, str]:
    names = [DEFAULT_FACTION] * 2 if text is None else [part.strip().lower() for part in text.split(",")]
    if len(names) != len(SLOTS):
        raise Refused("--factions takes two names, one for each player, as in --factions russia,england.")
    for name in names:
        if name not in backend.factions():
            engine = backend.info().name
            hint = " Other factions need --engine openra." if engine == "lite" else ""
            raise Refused(
                f"The {engine} engine has no faction {one_line(name, 40)!r}. "
                f"It has {', '.join(backend.factions())}.{hint}"
            )
    return dict(zip(SLOTS, names, strict=True))


def plan_game(options: MatchOptions, game_id: str, backend: Backend) -> RuntimeConfig:
    players = given_players(options)
    if missing := [f"--{slot}" for slot in SLOTS if slot not in players]:
        raise Refused(
            f"A match needs {' and '.join(missing)}, as in: run-match --a script:macro --b cpu:normal"
        )
    factions = find_factions(backend, options.factions)
    same_name = players["a"].name.casefold() == players["b"].name.casefold()
    seated = {}
    for slot, player in players.items():
        name = f"{player.name} ({slot.upper()})" if same_name else player.name
        directory = str(player.working_folder()) if player.command else None
        seating = {"name": name, "faction": factions[slot], "directory": directory}
        seated[slot] = SeatedPlayer(**(dict(player) | seating))
    return RuntimeConfig(
        game_id=game_id,
        started_at=datetime.now(UTC).isoformat(timespec="seconds"),
        version=VERSION,
        engine=backend.info(),
        map=find_map(backend, options.map),
        seed=secrets.randbelow(MAX_SEED) if options.seed is None else options.seed,
        limits=options.limits(),
        players=seated,
        prompt_template_hash=TEMPLATE_HASH,
        video=options.video is not False,
        host={
            "system": f"{platform.system()} {platform.release()}",
            "machine": platform.machine(),
            "cpus": str(os.cpu_count()),
            "python": platform.python_version(),
        },
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name[:200].lower()))
