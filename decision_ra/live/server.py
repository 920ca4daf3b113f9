"""The spectators' server. However many they are, a folder is read only a few times a second."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from aiohttp import web

from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.live.feeds import GameFeed, has_final_report, read_batch_state
from decision_ra.pages.loader import render_page
from decision_ra.ratings import bench, table
from decision_ra.records.batch_folder import read_batch
from decision_ra.records.folder import GameFolder
from decision_ra.records.hidden import locate
from decision_ra.records.sources import VIDEO_FILES
from decision_ra.system.addresses import Address, bind, shown_address
from decision_ra.system.web import data, page, serving

_START_WAIT_S = 5
_FRESH_S = 0.15
_MOST_TURNS_SENT = 200
_RATINGS_PAGES = (bench.PAGE_NAME, table.PAGE_NAME)
_REPORT_FILES = ("report.html", "thumb.jpg", *VIDEO_FILES)


class _Shared:
    """One reading for all viewers. A slow one is kept longer, and one that fails leaves the last."""

    def __init__(self, read: Callable[[], dict[str, Any]]) -> None:
        self._read, self._stale_at = read, 0.0
        self._state: dict[str, Any] | None = None
        self._reading: asyncio.Task[None] | None = None

    async def get(self) -> dict[str, Any]:
        if not self._reading or (self._reading.done() and time.monotonic() >= self._stale_at):
            self._reading = asyncio.create_task(asyncio.to_thread(self._renew))
        await asyncio.shield(self._reading)
        if self._state is None:
            raise web.HTTPServiceUnavailable(text="The game has not begun, or cannot be read.")
        return self._state

    def _renew(self) -> None:
        began = time.monotonic()
        with suppress(Refused, OSError, KeyError):
            self._state = self._read()
        self._stale_at = time.monotonic() + max(_FRESH_S, time.monotonic() - began)


class _Spectators:
    def __init__(self, path: Path, *, reveals: bool) -> None:
        self._path, self._is_batch = path, read_batch(path) is not None
        self._folders = set() if self._is_batch else {""}
        """Those of its games. No other path is ever opened."""
        self._batch = _Shared(self._read_batch)
        self._feed = cache(lambda name: _Shared(GameFeed(path / name, reveals=reveals).read))
        self._game_page = render_page("live_game", in_batch=self._is_batch)
        self._batch_page = render_page("live_batch")

    async def answer(self, request: web.Request) -> web.StreamResponse:
        folder, _, name = request.match_info["path"].rpartition("/")
        if self._is_batch and not folder:
            if name == "state":
                return data(await self._batch.get())
            return page(self._batch_page) if not name else _file(self._path / name, name in _RATINGS_PAGES)
        if self._is_batch and folder not in self._folders:
            await self._batch.get()
        if folder not in self._folders:
            raise web.HTTPNotFound
        if name == "state":
            return data(
                _news(await self._feed(folder).get(), request.query.get("key"), request.query.get("turns"))
            )
        game = GameFolder(self._path / folder)
        return (
            _file(game.path / name, name in _REPORT_FILES and has_final_report(game))
            if name
            else page(self._game_page)
        )

    def _read_batch(self) -> dict[str, Any]:
        if not (batch := read_batch(self._path)):
            raise Refused("The batch is gone.")
        self._folders = {member.folder for member in batch.record.games}
        ratings = next((name for name in _RATINGS_PAGES if (self._path / name).is_file()), None)
        return read_batch_state(batch) | {"ratings_page": ratings}


def _news(state: dict[str, Any], key: str | None, turns: str | None) -> dict[str, Any]:
    """Without what the page says that it has."""
    is_known = key == state["key"] and turns and turns.isdecimal() and len(turns) < 9
    first = int(turns) if turns and is_known else 0
    news = {"first": first, "turns": state["turns"][first : first + _MOST_TURNS_SENT]}
    return state | news | ({"board": None} if is_known else {})


def _file(path: Path, is_public: bool) -> web.FileResponse:
    if not (is_public and path.is_file()) or path.is_symlink():
        raise web.HTTPNotFound
    return web.FileResponse(path)


async def serve(path: Path, listen: Address, advertise: Address | None, emit: Emit, *, reveals: bool) -> None:
    """Until it is cancelled."""
    deadline = time.monotonic() + _START_WAIT_S  # The run may have been started a moment ago.
    while not (read_batch(path) or locate(path).config.is_file()):
        if time.monotonic() > deadline:
            raise Refused(f"{path} holds no game or batch.", hint="Give the --out of a run that has begun.")
        await asyncio.sleep(0.1)
    if not read_batch(path):
        locate(path).read_config()
    routes = [web.get("/{path:.*}", _Spectators(path, reveals=reveals).answer)]
    with bind(listen) as listener:
        async with serving(routes, listener, (listen, advertise)):
            address = shown_address(listen._replace(port=listener.getsockname()[1]), advertise)
            emit(Notice(f"Ctrl-C ends this, and not the game. Watch at http://{address}/"))
            await asyncio.Event().wait()
