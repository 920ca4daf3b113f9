"""Reading games, and keeping those that can be rated together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.game.standing import Stats
from decision_ra.records.config import InterfaceVersioned, PlayerConfig, RuntimeConfig
from decision_ra.records.model_names import is_router
from decision_ra.records.result import PlayerResult, Result
from decision_ra.records.sources import LOG_FILES, RESULT_FILES, GameSource, find_games
from decision_ra.results.evidence import contradiction
from decision_ra.results.history import read_game
from decision_ra.results.names import answering_models, player_id
from decision_ra.results.result import player_result
from decision_ra.system.text import well_formed

Reason = Literal[
    "unfinished",
    "damaged",
    "contradicted",
    "attempt",
    "copy",
    "self_play",
    "fork",
    "cutoff",
    "mixed",
    "engine",
    "rules",
    "prompt_template",
    "max_ticks",
]
REASONS: dict[Reason, str] = {
    "unfinished": "unfinished",
    "damaged": "damaged or unreadable",
    "contradicted": "contradicted by their own checks",
    "attempt": "set aside in attempts/",
    "copy": "copied from a game that is already counted",
    "self_play": "played by one player on both sides",
    "fork": "forked from another game",
    "cutoff": "cut off undecided",
    "mixed": "begun with one interface version and finished with another",
    "engine": "played on another engine",
    "rules": "played under other rules",
    "prompt_template": "played with another interface version",
    "max_ticks": "played with another --max-ticks",
}


class Conditions(InterfaceVersioned):
    """What games must share to be rated together."""

    engine: str
    rules_hash: str
    lobby: tuple[tuple[str, str], ...]
    max_ticks: int

    @classmethod
    def of(cls, config: RuntimeConfig) -> "Conditions":
        return cls(
            engine=config.engine.name,
            rules_hash=config.engine.rules_hash,
            lobby=tuple(sorted(config.engine.lobby.items())),
            interface_version=config.interface_version,
            max_ticks=config.limits.max_ticks,
        )

    def difference(self, other: "Conditions") -> Reason:
        if self.engine != other.engine:
            return "engine"
        if (self.rules_hash, self.lobby) != (other.rules_hash, other.lobby):
            return "rules"
        return "prompt_template" if self.interface_version != other.interface_version else "max_ticks"


@dataclass(frozen=True)
class FoundGame:
    """It may be unfinished."""

    source: GameSource
    conditions: Conditions
    player_ids: dict[Slot, str]
    players: dict[Slot, PlayerConfig]
    """Their names in this game are those in `sides`."""
    sides: dict[Slot, PlayerResult]

    @property
    def path(self) -> Path:
        return self.source.path


@dataclass(frozen=True)
class RatedGame(FoundGame):
    result: Result

    def points(self, slot: Slot) -> float:
        return 0.5 if self.result.winner_slot is None else float(self.result.winner_slot == slot)

    def fingerprint(self) -> tuple[object, ...]:
        """Equal for copies of one game."""
        result = self.result
        outcome = (result.map, result.seed, result.end_tick, result.state_hash, result.winner_slot)
        return (result.game_id, *outcome, self.player_ids["a"], self.player_ids["b"], self.conditions)


class LeftOut(Frozen):
    path: str
    reason: Reason
    detail: str = ""


@dataclass(frozen=True)
class Selection:
    games: list[RatedGame]
    left_out: list[LeftOut]
    unfinished: list[FoundGame] = field(default_factory=list)
    """Those with the conditions of `games`. They are also among `left_out`."""
    has_packed_stage: bool = False
    """A zip holds games of a tournament that has run with --until-separated."""


def describe_left_out(counts: dict[Reason, int]) -> str:
    return ", ".join(f"{count} {REASONS[reason]}" for reason, count in counts.items())


def count_reasons(left_out: Iterable[LeftOut]) -> dict[Reason, int]:
    counts = Counter(game.reason for game in left_out)
    return {reason: counts[reason] for reason in REASONS if counts[reason]}


def collect(
    roots: Iterable[Path],
    engine: str | None = None,
    max_ticks: int | None = None,
    interface_version: int | None = None,
) -> Selection:
    """The most games under `roots` that share their conditions, among those that have the given ones."""
    known: dict[tuple[str, str], PlayerConfig] = {}
    finished, left_out = [], []
    sources = list(find_games(roots))
    to_finish = []
    for source in sources:
        game = _leave_out(source.path, "attempt") if source.is_attempt else _read(source, known)
        if isinstance(game, LeftOut):
            left_out.append(game)
            if game.reason == "unfinished":
                to_finish.append(source)
        else:
            finished.append(game)
    unfinished = list(_read_unfinished(to_finish))
    _split_local_players([*finished, *unfinished])
    games: dict[tuple[object, ...], RatedGame] = {}
    for game in finished:
        if game.player_ids["a"] == game.player_ids["b"]:
            left_out.append(_leave_out(game.path, "self_play"))
        elif games.setdefault(game.fingerprint(), game) is not game:
            left_out.append(_leave_out(game.path, "copy"))
    wanted = []
    for game in games.values():
        if engine not in (None, game.conditions.engine):
            left_out.append(_leave_out(game.path, "engine"))
        elif max_ticks not in (None, game.conditions.max_ticks):
            left_out.append(_leave_out(game.path, "max_ticks"))
        elif interface_version not in (None, game.conditions.interface_version):
            left_out.append(_leave_out(game.path, "prompt_template"))
        else:
            wanted.append(game)
    selection = _largest_set(wanted, left_out)
    pool = [game.conditions for game in selection.games[:1]]
    return replace(
        selection,
        unfinished=[game for game in unfinished if game.conditions in pool],
        has_packed_stage=any(source.is_sequential for source in sources),
    )


def _largest_set(games: list[RatedGame], left_out: list[LeftOut]) -> Selection:
    sizes = Counter(game.conditions for game in games)
    if not sizes:
        return Selection([], left_out)
    best = max(
        sizes,
        key=lambda c: (sizes[c], c.engine == "openra", c.interface_version, c.max_ticks, c.model_dump_json()),
    )
    others = [_leave_out(g.path, best.difference(g.conditions)) for g in games if g.conditions != best]
    return Selection([game for game in games if game.conditions == best], left_out + others)


def _read(source: GameSource, known: dict[tuple[str, str], PlayerConfig]) -> RatedGame | LeftOut:
    """Games share their players through `known`, since thousands of system prompts would fill the memory."""
    path = source.path
    if source.is_unfinished:
        return _leave_out(path, "unfinished")
    try:
        with source.open(RESULT_FILES) as folder:
            history = read_game(folder)
            config, result = history.config, history.require_result()
            doubt = contradiction(history.folder, config, result)
    except (Refused, OSError) as error:
        return _leave_out(path, "damaged", str(error))
    if doubt:
        return _leave_out(path, "contradicted", f"In {path}, {doubt}. See: decision-ra verify")
    if config.forked_from:
        return _leave_out(path, "fork")
    if config.last_turn:
        return _leave_out(path, "cutoff")
    if config.mixed_with:
        return _leave_out(path, "mixed")
    ids = {slot: player_id(player) for slot, player in config.players.items()}
    players = {slot: known.setdefault((ids[slot], each.spec), each) for slot, each in config.players.items()}
    return RatedGame(source, Conditions.of(config), ids, players, result.players, result)


def _read_unfinished(sources: Iterable[GameSource]) -> Iterator[FoundGame]:
    """Each game once, however often it was copied."""
    seen = set()
    for source in sources:
        with suppress(Refused, OSError), source.open(LOG_FILES) as folder:
            game = read_game(folder)
            config = game.config
            ids = {slot: player_id(player) for slot, player in config.players.items()}
            start = (config.game_id, config.started_at, config.seed, *ids.values())
            if not (config.forked_from or config.last_turn or config.mixed_with or start in seen):
                sides = {slot: player_result(game, slot, Stats()) for slot in SLOTS}
                seen.add(start)
                yield FoundGame(source, Conditions.of(config), ids, dict(config.players), sides)


def _split_local_players(games: Sequence[FoundGame]) -> None:
    """Give each `local:` side the id and the model that its server's answers show."""
    seats: dict[str, list[tuple[FoundGame, Slot]]] = defaultdict(list)
    for game in games:
        for slot, player in game.players.items():
            if player.kind == "local" and game.sides[slot].llm.models and not is_router(player.model or ""):
                seats[game.player_ids[slot]].append((game, slot))
    for own in seats.values():
        first, slot = own[0]
        found = answering_models(first.players[slot], (game.sides[slot].llm.models for game, slot in own))
        for game, slot in own:
            game.player_ids[slot], model = found[min(game.sides[slot].llm.models)]
            game.players[slot] = game.players[slot].model_copy(update={"model": model})


def _leave_out(path: Path, reason: Reason, detail: str = "") -> LeftOut:
    return LeftOut(path=well_formed(str(path)), reason=reason, detail=well_formed(detail))
