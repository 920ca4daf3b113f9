"""Reading and writing a batch's record, and finding the batch that lists a game.

Batches that were stored with a settings file of their own kind, and no list of games, are upgraded here.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records import Record
from decision_ra.records.batch import (
    BATCH_NAME,
    GAMES_FOLDER,
    MAX_GAMES,
    BatchRecord,
    ForksPlan,
    Member,
    PositionsPlan,
    StoredBatch,
    TournamentPlan,
)
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, read_record, write_record

STAGE_NAME = "stage.json"
_POSITIONS_IN_A_ROUND = 13

Fields = dict[str, Any]


def read_batch(folder: Path) -> StoredBatch | None:
    if (folder / BATCH_NAME).is_file():
        return StoredBatch(folder, read_record(folder / BATCH_NAME, BatchRecord))
    for name, upgrade in _UPGRADES.items():
        if (folder / name).is_file():
            return StoredBatch(
                folder, read_record(folder / name, BatchRecord, partial(upgrade, folder=folder))
            )
    return None


def write_batch(folder: Path, record: BatchRecord) -> None:
    upgraded = [folder / name for name in _UPGRADES if (folder / name).is_file()]
    write_record(folder / BATCH_NAME, record)
    for path in upgraded and [folder / STAGE_NAME, *upgraded]:
        path.unlink(missing_ok=True)


def find_batch(game: Path, read: Callable[[Path], StoredBatch | None] = read_batch) -> StoredBatch | None:
    """The batch whose record lists the game in this folder."""
    game = game.resolve()
    for folder in game.parents[:2]:
        with suppress(Refused, OSError):
            if (batch := read(folder)) and batch.lists(game):
                return batch
    return None


class _Stage(Record):
    game_ids: list[str]


def _tournament(old: Fields, folder: Path) -> Fields:
    setup, labels, entered = old["ground"], old["labels"], list(old["players"])
    stage = read_record(folder / STAGE_NAME, _Stage).game_ids if (folder / STAGE_NAME).is_file() else None
    plan = TournamentPlan.model_validate(old | setup | {"stage": stage or ()})
    meetings = [pair for pair in permutations(entered, 2) if plan.anchor in (None, *pair)]
    if plan.rounds * len(meetings) > MAX_GAMES:
        raise ValueError(f"it has more than {MAX_GAMES} games")
    rounds = range(1, plan.rounds + 1)
    due = {f"r{number:02d}_{labels[a]}_vs_{labels[b]}" for number in rounds for a, b in meetings}
    begun = {path.name for path in folder.glob(f"{GAMES_FOLDER}/*/")}
    if plan.until_separated:
        due &= begun.union(plan.stage)
    ids, players, games = {label: key for key, label in labels.items()}, dict(old["players"]), []
    for name in sorted(due | begun):
        match = re.fullmatch(r"r\d+_(.+)_vs_(.+)", name)
        if match and ids.keys() >= set(match.groups()):
            sides = {slot: ids[label] for slot, label in zip(SLOTS, match.groups(), strict=True)}
            games.append(_member(name, sides, is_due=name in due))
            for slot, key in sides.items():
                if key not in players:
                    players[key] = _dropped_player(folder / games[-1].folder, slot, labels[key])
    own = {"plan": plan, "install": setup["install"], "players": players, "entered": entered, "games": games}
    return old | own | {"is_sequential": stage is not None}


def _dropped_player(game: Path, slot: Slot, label: str) -> PlayerConfig:
    with suppress(Refused, OSError):
        return PlayerConfig(**dict(GameFolder(game).read_config().players[slot]))
    return PlayerConfig(kind="remote", spec="unknown", name=label)


def _bench(old: Fields, folder: Path) -> Fields:
    ids, games = {label: key for key, label in old["labels"].items()}, []
    for path in sorted(folder.glob(f"{GAMES_FOLDER}/*/")):
        if (match := re.fullmatch(r"(.+)_p(\d+)", path.name)) and match[1] in ids:
            slot = SLOTS[sum(divmod(int(match[2]) - 1, _POSITIONS_IN_A_ROUND)) % 2]
            games.append(_member(path.name, {slot: ids[match[1]]}, is_due=False))
    return old | {"plan": PositionsPlan(), "install": old["setup"]["install"], "games": games}


def _member(name: str, player_ids: dict[Slot, str], *, is_due: bool) -> Member:
    return Member(game_id=name, folder=f"{GAMES_FOLDER}/{name}", player_ids=player_ids, is_due=is_due)


def _forks(old: Fields, folder: Path) -> Fields:
    plan = ForksPlan.model_validate(old)
    config, sides = plan.config, {slot: str(slot) for slot in SLOTS}
    begun = {int(path.name[5:]) for path in folder.glob("fork-*/") if path.name[5:].isdecimal()}
    games = [
        Member(game_id=game_id, folder=name, player_ids=sides, is_due=number <= plan.repeat)
        for number in sorted(begun.union(range(1, plan.repeat + 1)))
        for game_id, name in [plan.names(number)]
    ]
    install = {"engine": config.engine.name, "rules_hash": config.engine.rules_hash}
    return {
        **{name: getattr(config, name) for name in ("players", "limits", "video", "key_variables")},
        **{"plan": plan, "labels": sides, "entered": SLOTS, "jobs": old["jobs"], "games": games},
        "install": install | {"interface_version": config.interface_version},
    }


_UPGRADES = {"tournament.json": _tournament, "bench_config.json": _bench, "forks.json": _forks}
