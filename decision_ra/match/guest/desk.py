"""A guest's own player and folder, which outlast any one connection."""

import base64
import binascii
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.events import ignore
from decision_ra.match.log import GameLog
from decision_ra.match.pool import PlayerPool
from decision_ra.match.status import hold_folder
from decision_ra.players.factory import create_driver
from decision_ra.players.protocol import Context, Turn
from decision_ra.players.remote.link import LinkLost
from decision_ra.players.remote.messages import FilePart, GuestFile, Response, Results, Welcome
from decision_ra.players.remote.trust import MAX_CALLS
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.result import Result
from decision_ra.system.files import write_atomically

MAX_FILE_BYTES = 200_000_000


class Desk:
    def __init__(
        self,
        player: PlayerConfig,
        welcome: Welcome,
        folder: GameFolder,
        max_cost_usd: float | None,
        notify: Callable[[str], None],
    ) -> None:
        self.folder, self.intro = folder, welcome.intro
        self._limits = welcome.limits.model_copy(update={"max_cost": max_cost_usd})
        self._own_prompt = player.settings.prompt
        self._driver = create_driver(
            player, Context(self.intro.slot, self._limits, folder.path, lambda event: notify(str(event)))
        )
        self._stack = ExitStack()
        self._unacknowledged: Turn | None = None
        self._files: dict[GuestFile, bytearray] = {}

    async def open(self) -> None:
        self._stack.enter_context(hold_folder(self.folder.path))
        self._log = GameLog(self.folder)
        self._panel = PlayerPool({self.intro.slot: self._driver}, self._limits, self._log, ignore)
        await self._driver.check()
        await self._driver.start(self.intro.with_own_prompt(self._own_prompt))

    async def respond(self, turn: Turn) -> Response:
        """From the journal, if this turn was answered before the link or this process broke."""
        slot = self.intro.slot
        ledger = self._log.ledger(turn.turn, slot)
        if ledger.answer is None:
            self._panel.check_cost()
        answer = (await self._panel.answers({slot: turn}))[slot]
        self._unacknowledged = turn
        calls = (
            call.model_copy(update={"content": "", "reasoning": None}) for call in ledger.calls[-MAX_CALLS:]
        )
        return Response(turn=turn.turn, answer=answer, calls=tuple(calls))

    async def acknowledge(self, results: Results) -> Turn | None:
        """Returns the turn, unless its results were had before."""
        turn = self._unacknowledged
        if turn is None or turn.turn != results.turn:
            return None
        self._unacknowledged = None
        await self._driver.acknowledge(turn, results.results)
        return turn

    def forget_parts(self) -> None:
        self._files.clear()

    def add_part(self, part: FilePart) -> None:
        content = self._files.setdefault(part.file, bytearray())
        try:
            content += base64.b64decode(part.base64)
        except (binascii.Error, ValueError):
            raise LinkLost("a file came damaged") from None
        if len(content) > MAX_FILE_BYTES:
            raise Refused(
                f"The host sent a file of over {MAX_FILE_BYTES} bytes. Ask it for the game's folder."
            )

    async def finish(self, result: Result) -> None:
        paths: dict[GuestFile, Path] = {
            "replay": self.folder.replay(result.engine),
            "decisions": self.folder.decisions,
        }
        for file, path in paths.items():
            write_atomically(path, bytes(self._files.get(file, b"")))
        write_record(self.folder.result, result)
        await self._driver.finish(result, self.folder)

    async def close(self) -> None:
        with self._stack:
            await self._driver.close(None if self.folder.result.exists() else "The game did not end.")
