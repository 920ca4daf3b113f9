"""Where every game of a tournament stands. It is read from the game folders, which are the only record."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from decision_ra.errors import Refused, SuspensionCause
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.result import Result
from decision_ra.records.validation import Validation
from decision_ra.tournament.plan import Plan, game_path, games_on_disk
from decision_ra.tournament.schedule import Fixture, schedule

GameState = Literal["waiting", "playing", "finished", "suspended", "failed"]


@dataclass
class Account:
    """What a game's folder says has been played and paid."""

    result: Result | None = None
    turns: int = 0
    cost_usd: dict[Slot, float] = field(default_factory=lambda: dict.fromkeys(SLOTS, 0.0))

    @property
    def total_usd(self) -> float:
        return self.cost_usd["a"] + self.cost_usd["b"]

    @classmethod
    def read(cls, folder: GameFolder) -> "Account":
        """As much as can be read. Resuming the game is what names any damage."""
        account = cls()
        with suppress(Refused, OSError, KeyError):
            if result := folder.read_result():
                costs = {slot: result.players[slot].llm.estimated_cost_usd for slot in SLOTS}
                return cls(result, max(player.turns for player in result.players.values()), costs)
        with suppress(Refused, OSError):
            for row in folder.read_journal():
                account.turns = max(account.turns, row.turn - 1)
                if row.call is not None and row.call.usage is not None:
                    account.cost_usd[row.slot] += row.call.usage.estimated_cost_usd
        return account


@dataclass(eq=False)
class Entry:
    fixture: Fixture
    players: dict[Slot, PlayerConfig]
    folder: GameFolder
    account: Account
    state: GameState
    was_begun: bool
    tick: int = 0
    message: str = ""
    cause: SuspensionCause | None = None


@dataclass
class Standing:
    name: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    cost_usd: float = 0

    @property
    def share(self) -> float | None:
        """Of the points played for."""
        games = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / games if games else None


class Board:
    def __init__(self, plan: Plan, out: Path | None) -> None:
        self.plan = plan
        found = {path.name: Account.read(GameFolder(path)) for path in games_on_disk(out)} if out else {}
        self.pairs = [
            [self._entry(fixture, out or Path(), found.pop(fixture.game_id, None)) for fixture in pair]
            for pair in schedule(plan)
        ]
        self.entries = [entry for pair in self.pairs for entry in pair]
        self._spent_off_schedule = sum(account.total_usd for account in found.values())

    def _entry(self, fixture: Fixture, out: Path, account: Account | None) -> Entry:
        folder = GameFolder(game_path(out, fixture.game_id))
        is_done = account is not None and account.result is not None and self._is_wrapped_up(folder)
        players = {slot: self.plan.players[key] for slot, key in fixture.player_ids.items()}
        was_begun = account is not None and folder.config.exists()
        return Entry(
            fixture, players, folder, account or Account(), "finished" if is_done else "waiting", was_begun
        )

    def _is_wrapped_up(self, folder: GameFolder) -> bool:
        try:
            passed = read_record(folder.validation, Validation).passed
        except (Refused, OSError):
            return False
        return passed and (folder.video.is_file() or not self.plan.video)

    def having(self, state: GameState) -> list[Entry]:
        return [entry for entry in self.entries if entry.state == state]

    def spent_usd(self) -> float:
        return self._spent_off_schedule + sum(entry.account.total_usd for entry in self.entries)

    def progress(self) -> str:
        counts = Counter(entry.state for entry in self.entries)
        states: tuple[GameState, ...] = ("playing", "suspended", "failed")
        others = [f"{counts[state]} {state}" for state in states if counts[state]]
        return ", ".join([f"{counts['finished']} of {len(self.entries)} games finished", *others])

    def standings(self) -> list[Standing]:
        rows = {key: Standing(player.name) for key, player in self.plan.players.items()}
        for entry in self.entries:
            account = entry.account
            for slot, key in entry.fixture.player_ids.items():
                row = rows[key]
                row.cost_usd += account.cost_usd[slot]
                if account.result is not None:
                    winner = account.result.winner_slot
                    row.wins += winner == slot
                    row.draws += winner is None
                    row.losses += winner not in (slot, None)
        return sorted(rows.values(), key=lambda row: (-(row.share or 0), -row.wins, row.name))
