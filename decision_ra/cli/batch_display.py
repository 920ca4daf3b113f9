"""The progress of many games, as plain lines."""

import time

from decision_ra.batch.games import Batch, BatchGame
from decision_ra.batch.runner import BatchGameEnded, BatchGameStarted, BatchProgress
from decision_ra.cli.terminal import say
from decision_ra.events import Event, Notice, Paused
from decision_ra.match.sides import DEFAULT_FACTIONS
from decision_ra.records.cost import spent_text

_QUIET_S = 60


class BatchLines:
    def __init__(self) -> None:
        self._summarized_at = time.monotonic()

    def on_event(self, event: Event) -> None:
        match event:
            case Notice() | Paused():
                self.write(str(event))
            case BatchGameStarted(game):
                self.write(f"[{game.game_id}] {'resumed' if game.was_started else 'started'}: {who(game)}")
            case BatchGameEnded(game, batch):
                self.write(f"{ending(game)} | {summary(batch)}")
                self._summarized_at = time.monotonic()
            case BatchProgress(batch, is_paused=False) if time.monotonic() - self._summarized_at >= _QUIET_S:
                self.write(summary(batch))
                self._summarized_at = time.monotonic()

    def write(self, line: str) -> None:
        say(line)


def summary(batch: Batch) -> str:
    spent = spent_text(batch.cost(), batch.record.limits.max_cost)
    return f"{batch.summary()} | spent {spent}"


def who(game: BatchGame) -> str:
    where = f" on {game.options['map']}, seed {game.options['seed']}" if "map" in game.options else ""
    if (factions := game.options.get("factions", DEFAULT_FACTIONS)) != DEFAULT_FACTIONS:
        where += f", factions {factions}"
    return f"{game.players['a'].name} vs {game.players['b'].name}{where}"


def ending(game: BatchGame) -> str:
    result = game.progress.result
    how = result.headline() if result and not game.error else f"{game.state}: {game.error}"
    return f"[{game.game_id}] {how}"
