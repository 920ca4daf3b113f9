"""How a batch stands: every game that it has begun, also of players who are no longer entered."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from decision_ra.batch.games import GameState, describe_games
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.standing import EndReason
from decision_ra.records.batch import Member, StoredBatch
from decision_ra.records.config import PlayerConfig
from decision_ra.records.cost import Cost, Spending
from decision_ra.records.folder import GameFolder
from decision_ra.records.status import Status
from decision_ra.results.history import GameProgress, read_progress
from decision_ra.system.text import one_line


@dataclass
class PlayerTally:
    name: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    cost_usd: float | None = 0
    """None for a player who pays for itself."""

    @property
    def share_of_points(self) -> float | None:
        games = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / games if games else None


class GameOverview(Spending):
    game_id: str
    state: GameState
    players: dict[Slot, str]
    turns: int
    winner_slot: Slot | None
    end_reason: EndReason | None
    how_won: str | None = Field(exclude=True)


class BatchOverview(Spending):
    message: str
    """It replaces that of status.json, which counts only the games that are due."""
    games_finished: int
    games_total: int
    """Those that have begun, and those that are due."""
    max_cost_usd: float | None
    standings: list[PlayerTally]
    games: list[GameOverview]


def read_overview(batch: StoredBatch, status: Status) -> BatchOverview:
    record = batch.record
    begun = [(member, path, read_progress(path)) for member, path in batch.begun()]
    games = [
        _game(batch, member, _state(member, path, progress, status), progress)
        for member, path, progress in begun
    ]
    counts = Counter(game.state for game in games)
    total = len({game.game_id for game in games} | {each.game_id for each in record.games if each.is_due})
    message = describe_games(counts, total, status.outlook)
    if status.state in ("suspended", "failed", "refused"):
        message += f". The last run: {status.message}"
    shown = {*record.entered, *(key for member, _, _ in begun for key in member.player_ids.values())}
    return BatchOverview(
        message=message,
        games_finished=counts["finished"],
        games_total=total,
        max_cost_usd=record.limits.max_cost,
        standings=tally(
            {key: record.players[key] for key in shown},
            ((member.player_ids, progress) for member, _, progress in begun),
        ),
        games=[game for game in games if game.state != "waiting"],
        **Spending.fields_of(Cost.sum(game.cost for game in games)),
    )


def tally(
    players: Mapping[str, PlayerConfig], games: Iterable[tuple[dict[Slot, str], GameProgress]]
) -> list[PlayerTally]:
    """The standings, best first, from each game's player ids and progress."""
    rows = {
        key: PlayerTally(one_line(player.name), cost_usd=None if player.traits.pays_for_itself else 0)
        for key, player in players.items()
    }
    for player_ids, progress in games:
        for slot, key in player_ids.items():
            row = rows[key]
            if progress.charged_usd[slot]:
                row.cost_usd = (row.cost_usd or 0) + progress.charged_usd[slot]
            if progress.result is not None:
                winner = progress.result.winner_slot
                row.wins += winner == slot
                row.draws += progress.result.end_reason == "draw"
                row.losses += winner not in (slot, None)
    return sorted(rows.values(), key=lambda row: (-(row.share_of_points or 0), -row.wins, row.name))


def _game(batch: StoredBatch, member: Member, state: GameState, progress: GameProgress) -> GameOverview:
    result, players = (
        progress.result,
        {slot: batch.record.players[key] for slot, key in member.player_ids.items()},
    )
    names = {slot: each.name for slot, each in ((result.players if result else {}) | players).items()}
    return GameOverview(
        game_id=member.game_id,
        state=state,
        players={slot: one_line(names.get(slot, "a rung")) for slot in SLOTS},
        turns=progress.turns,
        winner_slot=result and result.winner_slot,
        end_reason=result and result.end_reason,
        how_won=result.how_won() if result else None,
        **Spending.fields_of(Cost.towards_limit((players[s], progress.charged_usd[s]) for s in players)),
    )


def _state(member: Member, path: Path, progress: GameProgress, status: Status) -> GameState:
    if member.game_id in status.playing:
        return "playing"
    folder = GameFolder(path)
    with suppress(Refused, OSError):
        if (own := folder.read_status()) and own.state in ("failed", "refused"):
            return "failed"
    if progress.result:
        return "finished"
    # A fork has its folder before it has begun.
    return "suspended" if folder.status.exists() or folder.journal.exists() else "waiting"
