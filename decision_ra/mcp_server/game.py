"""One match that runs in the background of the server, and the budget that all of them share."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from decision_ra.errors import ArenaError, Suspended
from decision_ra.events import Emit, Event, MatchStarted, Notice
from decision_ra.match.options import MatchOptions
from decision_ra.match.outputs import refresh_outputs
from decision_ra.match.pool import CostChanged
from decision_ra.match.run import run_match
from decision_ra.mcp_server.driver import SLOT, ClientDriver
from decision_ra.mcp_server.request import GameRequest, ServerSettings, remove_if_unused
from decision_ra.records.config import PlayerConfig, RuntimeConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.hidden import is_hidden, locate
from decision_ra.records.result import Result
from decision_ra.results.history import read_progress
from decision_ra.results.report import write_report
from decision_ra.results.unfinished import cause_text
from decision_ra.system.control import RunControl


@dataclass
class ServerBudget:
    """It counts the calls that this process makes, so no figure in a game's folder can raise it."""

    limit_usd: float
    spent_usd: float = 0

    def require_left(self) -> float:
        if (left := round(self.limit_usd - self.spent_usd, 9)) <= 0:
            raise Suspended(
                f"This server's games have used up its --max-cost of ${self.limit_usd:g}.",
                "max_cost",
                hint="Only a person can raise it. A cpu or a script costs nothing.",
            )
        return left


class _BudgetControl(RunControl):
    def __init__(self, budget: ServerBudget) -> None:
        super().__init__()
        self._budget = budget

    async def before_call(self) -> None:
        self._budget.require_left()


class HostedGame:
    def __init__(
        self,
        request: GameRequest,
        options: MatchOptions,
        settings: ServerSettings,
        budget: ServerBudget,
        emit: Emit,
        earlier: Sequence["HostedGame"],
    ) -> None:
        """Starts the match. `earlier` are the games that may still be filming."""
        assert options.out is not None and isinstance(options.b, PlayerConfig)
        self.request, self.folder = request, GameFolder(options.out)
        self.out = options.out.relative_to(settings.root).as_posix()
        self.is_paid = options.b.traits.is_model
        self.control = _BudgetControl(budget)
        self.driver = ClientDriver(self.folder, self.control, settings.turn_timeout, self._on_finish)
        self.config: RuntimeConfig | None = None
        """None until the match has started."""
        self.result: Result | None = None
        """Set once the game's files are in its folder."""
        self.failure: ArenaError | None = None
        """Why there is no result, in words that the client may read."""
        self.rules_were_sent = False
        self._budget, self._listener = budget, emit
        self._earlier = [game.task for game in earlier]
        self.task: asyncio.Task[None] = asyncio.create_task(self._run(options))

    @property
    def is_in_play(self) -> bool:
        return self.result is None and not self.task.done()

    async def _run(self, options: MatchOptions) -> None:
        is_new = not self.folder.path.exists()
        try:
            if (folder := locate(self.folder.path)).result.exists():
                await self.driver.check()
                self.config, result = folder.read_config(), folder.require_result()
                if is_hidden(self.folder.path):  # Its server was killed as the game ended.
                    await run_match(options, self._emit, control=self.control)
                self.result = result
            else:
                options = await self._with_cost_limit(options)
                drivers = {SLOT: lambda *_: self.driver}
                self.result = await run_match(options, self._emit, drivers=drivers, control=self.control)
        except Exception as raised:
            error = raised if isinstance(raised, ArenaError) else ArenaError(f"The game failed: {raised!r}.")
            self._listener(Notice(f"{self.out}: {error}"))
            self.failure = ArenaError(error.message, hint=error.hint)
            if self.config is None and is_new:
                remove_if_unused(self.folder.path)
            elif self.config and isinstance(error, Suspended):
                # Its message may quote the opponent's provider, and so the opponent's briefing.
                self.failure = Suspended(
                    f"The game is suspended, because {cause_text(error.cause)}.", error.cause
                )
        finally:
            self.driver.has_news.set()

    async def _with_cost_limit(self, options: MatchOptions) -> MatchOptions:
        """The game's own limit replaces an earlier server's, and stops it between two turns."""
        if not self.is_paid:
            return options
        left = self._budget.require_left()
        spent = (await asyncio.to_thread(read_progress, locate(self.folder.path).path)).total_charged_usd
        return options.model_copy(update={"max_cost": round(max(spent, 0) + left, 9)})

    def _emit(self, event: Event) -> None:
        match event:
            case MatchStarted():
                self.config = event.config
            case CostChanged():
                self._budget.spent_usd += event.call_usd
        self._listener(event)

    async def _on_finish(self, result: Result) -> None:
        """The client gets the result at once. It may then leave, so the video is made last."""
        self.result = result
        try:
            await asyncio.to_thread(write_report, self.folder)  # The answer names it.
        finally:
            self.driver.has_news.set()
        if self.config and self.config.video:
            await asyncio.to_thread(refresh_outputs, self.folder)
            if self._earlier:  # One video at a time, however quickly the games end.
                await asyncio.wait(self._earlier)
            self.control.check()
