"""A batch's games, and their state as read from their folders."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit
from decision_ra.executor.protocol import Executor
from decision_ra.game.base import Slot
from decision_ra.records.batch import BatchRecord, Member, StoredBatch
from decision_ra.records.batch_folder import write_batch
from decision_ra.records.config import PlayerConfig
from decision_ra.records.cost import Cost
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.validation import Validation
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.system.control import RunControl

GameState = Literal["waiting", "playing", "finished", "suspended", "failed"]


@dataclass(eq=False, kw_only=True)
class BatchGame:
    """It is resumed if its folder holds it, as after `write_fork`, and otherwise begun with `options`."""

    game_id: str
    folder: GameFolder
    players: dict[Slot, PlayerConfig]
    player_ids: dict[Slot, str]
    """Sides with one id are expected to cost the same for each turn."""
    turns: range
    """The turns that it pays for if it runs to its end."""
    options: dict[str, Any] = field(default_factory=dict)
    """More of a match's options, such as its seed."""
    benched: Slot | None = None
    progress: GameProgress = field(default_factory=GameProgress)
    state: GameState = "waiting"
    was_started: bool = False
    """In an earlier run."""
    tick: int = 0
    error: ArenaError | None = None

    @property
    def cost(self) -> Cost:
        return Cost.towards_limit((self.players[s], usd) for s, usd in self.progress.charged_usd.items())

    @property
    def turns_played(self) -> int:
        """Without inherited turns."""
        return max(0, self.progress.turns - (self.turns.start - 1))

    def read_folder(self, *, needs_video: bool) -> None:
        if not self.folder.path.is_dir():
            return
        self.progress = read_progress(self.folder.path)
        # A fork has its configuration before it has begun.
        self.was_started = self.folder.config.exists() and (
            self.turns.start == 1 or self.folder.status.exists()
        )
        if self.progress.result and self._is_valid() and (self.folder.video.is_file() or not needs_video):
            self.state = "finished"

    def _is_valid(self) -> bool:
        try:
            return read_record(self.folder.validation, Validation).passed
        except (Refused, OSError):
            return False


@dataclass(frozen=True)
class Session:
    """One run of a batch."""

    executor: Executor
    control: RunControl
    emit: Emit


class Batch:
    """A schedule subclasses it, gives it games with `add`, and fills in the steps that it needs."""

    def __init__(self, record: BatchRecord, out: Path) -> None:
        """`record.games` are those of earlier runs."""
        self.record, self.out = record, out
        self.groups: list[list[BatchGame]] = []
        """A group starts only if the budget can finish all its games."""
        self.games: list[BatchGame] = []
        self.earlier = {member.game_id: member for member, _ in StoredBatch(out, record).begun()}
        """The games that had begun before this run."""

    def add(self, groups: Iterable[list[BatchGame]]) -> None:
        for group in groups:
            for game in group:
                game.read_folder(needs_video=self.record.video)
            self.groups.append(group)
            self.games += group

    def add_more(self) -> bool:
        """Called when no game is in play or waiting. A schedule that goes by results adds games here."""
        return False

    def possible_games(self) -> list[BatchGame]:
        """With those that `add_more` may add."""
        return self.games

    def outlook(self) -> str:
        """Whether more games may follow, or why none will. It is empty if all are known beforehand."""
        return ""

    async def prepare(self, session: Session) -> None:
        """Before the first game, with the folder locked."""

    def game_finished(self) -> None:
        """A game has got its result."""

    async def conclude(self, session: Session) -> None:
        """After the last game, also if the run is suspended."""

    def stored(self) -> StoredBatch:
        """With today's list of games."""
        due = [
            Member(
                game_id=game.game_id,
                folder=game.folder.path.relative_to(self.out).as_posix(),
                player_ids=game.player_ids,
            )
            for game in self.games
        ]
        others = [member.model_copy(update={"is_due": False}) for member in self._no_longer_due()]
        return StoredBatch(self.out, self.record.model_copy(update={"games": (*others, *due)}))

    def save(self) -> None:
        write_batch(self.out, self.stored().record)

    def games_in(self, state: GameState) -> list[BatchGame]:
        return [game for game in self.games if game.state == state]

    def spent_usd(self) -> float:
        """By every game that it has ever played."""
        return self._spent_by_others_usd + sum(game.progress.total_charged_usd for game in self.games)

    def cost(self) -> Cost:
        charged = {key for g in self.games for s, key in g.player_ids.items() if g.progress.charged_usd[s]}
        unseen = Cost.towards_limit(
            (each, 0) for key, each in self.record.entrants().items() if key not in charged
        )
        return Cost(self.spent_usd(), self.spent_usd(), unseen.is_partial)

    def summary(self) -> str:
        return describe_games(Counter(game.state for game in self.games), len(self.games), self.outlook())

    @cached_property
    def _spent_by_others_usd(self) -> float:
        return sum(
            read_progress(self.out / member.folder).total_charged_usd for member in self._no_longer_due()
        )

    def _no_longer_due(self) -> list[Member]:
        due = {game.game_id for game in self.games}
        return [member for game_id, member in self.earlier.items() if game_id not in due]


def describe_games(counts: Mapping[GameState, int], total: int, outlook: str) -> str:
    states: tuple[GameState, ...] = ("playing", "suspended", "failed")
    others = [f"{counts[state]} {state}" for state in states if counts.get(state)]
    more = [f"and {outlook}"] if outlook else []
    return ", ".join([f"{counts.get('finished', 0)} of {total} games finished", *others, *more])
