"""A person's seat: a page at a secret address, which until the end gets only what this side knows."""

import asyncio
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import Field, ValidationError

from decision_ra.commander import schema
from decision_ra.errors import Refused
from decision_ra.events import Notice
from decision_ra.game.base import TICKS_PER_SECOND, turn_tick
from decision_ra.pages.loader import render_page
from decision_ra.players.invitation import listen
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.records import Record
from decision_ra.records.batch_folder import find_batch
from decision_ra.records.config import PlayerConfig, id_without_handicap
from decision_ra.records.folder import GameFolder, read_record, write_record
from decision_ra.records.log import Answer
from decision_ra.records.result import Result
from decision_ra.records.scenes import Board, OwnScene
from decision_ra.results.report import write_report
from decision_ra.results.report_data import scene_data
from decision_ra.system.addresses import shown_address
from decision_ra.system.web import data, page, serving

_LONGEST_POLL_S = 20
_REPORT_WAIT_S = 5


class Draft(Record):
    """The orders that the person has given so far in a turn."""

    game_id: str
    turn: int
    commands: list[dict[str, Any]] = Field(default=[], max_length=schema.MAX_COMMANDS)
    thoughts: str = Field(default="", max_length=schema.MAX_NOTES)
    notes: str | None = Field(default=None, max_length=schema.MAX_NOTES)


class HumanDriver(Driver):
    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config, self._context = config, context
        folder = context.folder.path.absolute()
        # One address serves for all of a batch's games.
        self._batch = find_batch(folder)
        self._invitation_file = (
            self._batch.path / f".seat-{id_without_handicap(config)}"
            if self._batch
            else folder / f".seat-{context.slot}"
        )
        self._draft_file = folder / f".draft-{context.slot}"
        self._stack = AsyncExitStack()
        self._state: dict[str, Any] = {}
        self._changed, self._has_report = asyncio.Event(), asyncio.Event()
        self._ended: asyncio.Future[None] | None = None
        """Set while the person is asked."""
        self._report = b""
        self._last_poll = -float("inf")

    async def check(self) -> None:
        listener, self._invitation = listen(self._context.hosting, self._invitation_file)
        self._listener: socket.socket = self._stack.enter_context(listener)

    def see(self, turn: int, board: Callable[[], Board], scene: Callable[[], OwnScene]) -> None:
        self._board, self._scene = board, scene
        self._tell(tick=turn_tick(turn))

    async def start(self, intro: Intro) -> None:
        self._draft = Draft(game_id=intro.game_id, turn=0)
        rows = [
            row for row in self._context.folder.read_decisions() if row.slot == intro.slot and row.briefing
        ]
        self._last_commands = rows[-1].commands if rows else ()
        self._page = render_page("seat", name=self._config.name, setup=self._setup(intro))
        self._tell(game=intro.game_id, phase="waiting")
        routes = [
            web.get("/{code}/", self._with_secret(self._get_page)),
            web.get("/{code}/state", self._with_secret(self._get_state)),
            web.get("/{code}/report", self._with_secret(self._get_report)),
            web.post("/{code}/{action:draft|end}", self._with_secret(self._post_draft)),
        ]
        invitation = self._invitation
        invitation.save(self._invitation_file)
        await self._stack.enter_async_context(
            serving(routes, self._listener, (invitation.listen, invitation.advertise))
        )
        address = f"http://{shown_address(invitation.listen, invitation.advertise)}/{invitation.code}/"
        self._context.emit(Notice(f"{self._config.name}, open this in a browser to play: {address}"))

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        began, limit_s = time.monotonic(), self._config.settings.turn_seconds
        self._draft = Draft(game_id=self._draft.game_id, turn=turn.turn)
        with suppress(OSError, Refused):
            saved = read_record(self._draft_file, Draft)
            self._draft = (
                saved if (saved.game_id, saved.turn) == (self._draft.game_id, turn.turn) else self._draft
            )
        asked, scene = turn.model_dump(mode="json", exclude={"deadline_s"}), self._scene()
        asked |= {"scene": scene_data(scene), "idle": scene.idle, "groups": scene.groups}
        asked["last_commands"] = self._last_commands
        self._deadline = limit_s and began + limit_s
        self._ended = asyncio.get_running_loop().create_future()
        self._tell(phase="turn", asked=asked)
        try:
            await asyncio.wait([self._ended], timeout=limit_s)
        finally:
            self._ended = None
            self._tell(phase="waiting")
        answer = read_reply(self._draft.model_dump_json(include={"thoughts", "notes", "commands"}))
        self._last_commands = answer.commands
        return answer.model_copy(update={"latency_s": round(time.monotonic() - began, 3)})

    async def finish(self, result: Result, folder: GameFolder) -> None:
        """This server ends with the game, so an open page is given the time to take the report."""
        self._report = (await asyncio.to_thread(write_report, folder)).read_bytes()
        sides = {slot: {"name": each.name, "score": each.score} for slot, each in result.players.items()}
        self._tell(
            phase="ended", ending={"headline": result.headline(), "winner": result.winner_slot} | sides
        )
        if time.monotonic() - self._last_poll < 2 * _LONGEST_POLL_S:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_report.wait(), _REPORT_WAIT_S)
        self._draft_file.unlink(missing_ok=True)
        if not self._batch:
            self._invitation_file.unlink(missing_ok=True)

    async def close(self, reason: str | None) -> None:
        await self._stack.aclose()

    def _setup(self, intro: Intro) -> dict[str, Any]:
        limits = {"commands": schema.MAX_COMMANDS, "units": schema.MAX_SELECTORS, "wait": schema.MAX_WAIT}
        limits |= {"train": schema.MAX_TRAIN_COUNT, "build": schema.MAX_BUILD_COUNT}
        more = {"board": self._board().model_dump(), "limits": limits, "ticks_per_second": TICKS_PER_SECOND}
        return intro.model_dump(mode="json") | more

    def _tell(self, **changes: object) -> None:
        self._state |= changes | {"version": secrets.token_hex(8)}
        self._changed.set()
        self._changed = asyncio.Event()

    def _with_secret(self, handler: Handler) -> Handler:
        async def checked(request: web.Request) -> web.StreamResponse:
            if not self._invitation.admits(request.match_info["code"]):
                raise web.HTTPForbidden(text="Open the whole address that the match printed.")
            return await handler(request)

        return checked

    async def _get_page(self, request: web.Request) -> web.Response:
        return page(self._page)

    async def _get_state(self, request: web.Request) -> web.Response:
        self._last_poll = time.monotonic()
        if request.query.get("after") == self._state["version"]:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _LONGEST_POLL_S)
        left_s = self._deadline - time.monotonic() if self._ended and self._deadline else None
        return data(self._state | {"draft": self._draft.model_dump(), "seconds_left": left_s})

    async def _get_report(self, request: web.Request) -> web.StreamResponse:
        if not self._report:
            raise web.HTTPNotFound(text="The game has not ended.")
        response = page(self._report)
        await response.prepare(request)
        await response.write_eof()
        self._has_report.set()
        return response

    async def _post_draft(self, request: web.Request) -> web.Response:
        try:
            draft = Draft.model_validate_json(await request.read())
        except ValidationError as error:
            raise web.HTTPBadRequest(text=f"{error.errors()[0]['msg']}.") from None
        is_current = (draft.game_id, draft.turn) == (self._draft.game_id, self._draft.turn)
        if not (is_current and self._ended and not self._ended.done()):
            raise web.HTTPConflict(text="That turn is over.")
        self._draft = draft
        write_record(self._draft_file, draft, durable=False)
        if request.match_info["action"] == "end":
            self._ended.set_result(None)
        return data({})
