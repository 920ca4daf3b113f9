"""What a folder's earlier checks say about its files as they are now. Nothing here plays a game."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS
from decision_ra.records.config import PlayerConfig, RuntimeConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.privacy import public_spec
from decision_ra.records.result import Result
from decision_ra.records.validation import Evidence, Validation
from decision_ra.system.text import digest


def file_hashes(*paths: Path) -> dict[str, str]:
    """By name, for those that exist."""
    hashes = {}
    for path in paths:
        if path.is_file():
            with path.open("rb") as file:
                hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def earlier_evidence(folder: GameFolder) -> dict[str, Evidence]:
    """Empty when the validation report is missing or damaged."""
    with suppress(OSError, Refused):
        return read_record(folder.validation, Validation).evidence
    return {}


def changed_files(evidence: Mapping[str, Evidence], hashes: Mapping[str, str]) -> list[str]:
    checked = checked_hashes(evidence)
    return [name for name, now in hashes.items() if checked.get(name, now) != now]


def checked_hashes(evidence: Mapping[str, Evidence]) -> dict[str, str]:
    return {name: then for each in evidence.values() for name, then in each.sha256.items()}


def identity_differences(config: RuntimeConfig, result: Result) -> Iterator[str]:
    """Where result.json is about another game, or other players, than runtime_config.json."""
    compared: dict[str, tuple[object, object]] = {
        "game_id": (result.game_id, config.game_id),
        "engine": (result.engine, config.engine.name),
        "map": (result.map, config.map.name),
        "seed": (result.seed, config.seed),
        "winner": (result.winner, result.winner_slot and config.players[result.winner_slot].name),
    }
    for slot in SLOTS:
        recorded, player = result.players[slot], config.players[slot]
        compared[f"players.{slot}.name"] = (recorded.name, player.name)
        compared[f"players.{slot}.faction"] = (recorded.faction, player.faction)
        compared[f"players.{slot}.handicap"] = (recorded.handicap, player.handicap)
        compared[f"players.{slot}.spec"] = (public_spec(recorded.spec), public_spec(player.spec))
        if not _is_as_specified(player):
            yield f"player {slot} in runtime_config.json is not what its spec {player.spec} names"
        if not _is_as_withheld(player):
            yield f"player {slot} in runtime_config.json is not the one that its hashes stand for"
        if config.public_copy and (player.command or player.directory or player.base_url):
            yield f"runtime_config.json says that it is a public copy, but does not withhold player {slot}"
    for field, (found, expected) in compared.items():
        if found != expected:
            yield f"{field} is {found!r} in result.json, but runtime_config.json gives {expected!r}"


def _is_as_withheld(player: PlayerConfig) -> bool:
    """Ratings go by a public copy's hashes, so they are checked as far as its other fields allow."""
    if not (withheld := player.withheld):
        return True
    if set(withheld.parts) <= {"address"} and withheld.identity_hash != digest(player.identity()):
        return False
    return player.traits.is_known_by_name or withheld.player_id == withheld.identity_hash


def _is_as_specified(player: PlayerConfig) -> bool:
    """A preset's name says nothing about its model, and a program's spec is free text."""
    kind, colon, rest = player.spec.partition(":")
    if colon and kind in ("openrouter", "local", "cpu", "script"):
        rest = rest.partition("@http")[0] if kind == "local" else rest
        return (kind, rest) == (player.kind, player.model or player.level or player.script)
    return True
