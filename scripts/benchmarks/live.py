"""What the map adds to a report, and how soon a hundred viewers have each turn."""

import asyncio
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import aiohttp

from decision_ra import Turn, play_match
from decision_ra.engines import openra_is_set_up
from decision_ra.records.folder import GameFolder
from decision_ra.results.report import write_report
from tests.support.games import wait_until

from . import DECISION_RA, Figure

VIEWERS, TURNS, POLL_S = 100, 20, 0.4
"""The page asks this often."""


def measure(scratch: Path) -> Iterator[Figure]:
    for engine in ("lite", "openra") if openra_is_set_up() else ("lite",):
        folder = GameFolder(scratch / engine)
        result = play_match(
            "script:expert", "script:expert", engine=engine, seed=11, out=folder.path, video=False
        )
        with_map = folder.report.stat().st_size
        folder.map.unlink()
        added = (with_map - write_report(folder).stat().st_size) / 1000
        yield Figure(f"{engine}, the map of {result.players['a'].turns} turns", added, "KB", at_most=150)
    yield Figure(
        f"the latest that one of {VIEWERS} viewers got a turn", _worst_delay(scratch), "s", at_most=1
    )


def _worst_delay(scratch: Path) -> float:
    out, all_watch, logged_at = scratch / "live", threading.Event(), list[float]()

    class Thinker:
        def decide(self, turn: Turn) -> str:
            all_watch.wait()
            time.sleep(0.5)
            return '{"commands": []}'

    options = {"engine": "lite", "out": out, "video": False, "last_turn": TURNS}
    options["on_turn"] = lambda _: logged_at.append(time.monotonic())
    game = threading.Thread(target=play_match, args=(Thinker(), "script:macro"), kwargs=options)
    game.start()
    wait_until(GameFolder(out).map.exists)
    with subprocess.Popen([*DECISION_RA, "live", out], stdout=subprocess.PIPE, text=True) as server:
        try:
            seen_at = asyncio.run(_watch(re.search(r"http://\S+", server.stdout.readline())[0], all_watch))
        finally:
            server.terminate()
            all_watch.set()
            game.join()
    return max(seen - logged for times in seen_at for seen, logged in zip(times, logged_at, strict=True))


async def _watch(url: str, all_watch: threading.Event) -> list[list[float]]:
    async def viewer(number: int) -> list[float]:
        times, key = [], ""
        await asyncio.sleep(POLL_S * number / VIEWERS)
        async with aiohttp.ClientSession() as session:
            while len(times) < TURNS:
                async with session.get(f"{url}state", params={"key": key, "turns": len(times)}) as response:
                    state = await response.json()
                key, times = state["key"], times + [time.monotonic()] * len(state["turns"])
                if number == VIEWERS - 1:
                    all_watch.set()
                await asyncio.sleep(POLL_S)
        return times

    return await asyncio.gather(*map(viewer, range(VIEWERS)))
