"""Games that are played under one budget, and their state as read from their folders, the only record."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from decision_ra.errors import ArenaError, Refused
from decision_ra.executor.protocol import InstallVersion
from decision_ra.game.base import Slot
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.validation import Validation
from decision_ra.results.history import GameProgress, read_progress

DEFAULT_MAX_CALLS = 32
MAX_JOBS = 1000

GameStage = Literal["waiting", "playing", "finished", "suspended", "failed"]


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
    progress: GameProgress = field(default_factory=GameProgress)
    stage: GameStage = "waiting"
    was_started: bool = False
    """In an earlier run."""
    tick: int = 0
    error: ArenaError | None = None

    @property
    def has_unknown_cost(self) -> bool:
        return any(player.pays_for_itself for player in self.players.values())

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
            self.stage = "finished"

    def _is_valid(self) -> bool:
        try:
            return read_record(self.folder.validation, Validation).passed
        except (Refused, OSError):
            return False


G = TypeVar("G", bound=BatchGame, covariant=True)


class Batch(Generic[G]):
    def __init__(
        self,
        groups: list[list[G]],
        install: InstallVersion,
        limits: Limits,
        *,
        video: bool,
        key_variables: tuple[str, ...],
        max_calls: int = DEFAULT_MAX_CALLS,
        spent_elsewhere_usd: float = 0,
    ) -> None:
        """A group starts only if the budget can finish all its games.

        The cost and time limits are for all games together, and `max_ticks` is not read.
        `spent_elsewhere_usd` is for games of earlier runs that are no longer in the batch.
        """
        self.groups, self.install, self.limits = groups, install, limits
        self.video, self.key_variables, self.max_calls = video, key_variables, max_calls
        self._spent_elsewhere_usd = spent_elsewhere_usd
        self.games = [game for group in groups for game in group]
        for game in self.games:
            game.read_folder(needs_video=video)

    def add_games(self) -> None:
        """Called when no game is in play or waiting. A batch that depends on results appends groups here."""

    def games_in(self, stage: GameStage) -> list[G]:
        return [game for game in self.games if game.stage == stage]

    def spent_usd(self) -> float:
        return self._spent_elsewhere_usd + sum(game.progress.total_charged_usd for game in self.games)

    @property
    def has_unknown_cost(self) -> bool:
        """True if `spent_usd` leaves out a player who pays for itself."""
        return any(game.has_unknown_cost for game in self.games)

    def summary(self) -> str:
        counts = Counter(game.stage for game in self.games)
        stages: tuple[GameStage, ...] = ("playing", "suspended", "failed")
        others = [f"{counts[stage]} {stage}" for stage in stages if counts[stage]]
        return ", ".join([f"{counts['finished']} of {len(self.games)} games finished", *others])
