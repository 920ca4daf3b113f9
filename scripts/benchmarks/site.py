"""A published site: what a game adds to it, and how soon the pages of 1,000 games open."""

import json
import random
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, cycle, pairwise
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import DECISION_RA, Figure, watch
from decision_ra import play_match, read_game
from decision_ra.engines import openra_is_set_up
from decision_ra.publish.run import publish
from tests.publish.server import serving
from tests.support.browser import CHROMIUM_NAMES, LOOPBACK_HOST, NO_NETWORK
from tests.support.chat_server import ChatServer, Raw, Request, completion
from tests.support.written import write_game

GAMES, PLAYERS = 1000, 12
WORDS = {"reasoning": 450, "thoughts": 50, "notes": 50}
"""In each reply, which makes about 3,200 characters."""
LAST_ATTACK_TURN = 40
"""The models repeat the commands of a game between scripts. Later attacks could end theirs before the cap."""


def measure(scratch: Path) -> Iterator[Figure]:
    for engine in ("lite", "openra") if openra_is_set_up() else ("lite",):
        yield from _size(scratch / engine, engine)
    yield from _many_games(scratch)


def _size(scratch: Path, engine: str) -> Iterator[Figure]:
    settings = {"engine": engine, "seed": 1, "video": False}
    play_match("script:macro", "script:macro", out=scratch / "scripts", **settings)
    turns = read_game(scratch / "scripts").turns
    rows = {f"test/{s}": cycle([turn.rows[s] for turn in turns if not turn.rows[s].waited]) for s in "ab"}
    prose = _Prose()

    def reply(request: Request) -> Raw:
        texts = {name: prose.write(count) for name, count in WORDS.items()}
        reasoning, row = texts.pop("reasoning"), next(rows[request.model])
        is_late = len(server.requests) > 2 * LAST_ATTACK_TURN
        commands = [each for each in row.commands if not (is_late and "attack" in each["type"])]
        return completion(json.dumps(texts | {"commands": commands}), reasoning=reasoning)

    with ChatServer(reply) as server:
        play_match(*(f"local:{model}@{server.url}" for model in rows), out=scratch / "models", **settings)
    for name, players in {"scripts": "two scripts", "models": "two wordy models"}.items():
        publish([scratch / name], scratch / f"site-{name}")
        ticks = read_game(scratch / name).require_result().end_tick
        size = sum(file.stat().st_size for file in (scratch / f"site-{name}").glob("games/*/*"))
        yield Figure(f"A game of {players} on {engine}, of {ticks:,} ticks", size / 1e6, "MB", at_most=1)


class _Prose:
    """Text that never repeats and is as hard to compress as English: the docs' words, in the docs' pairs."""

    def __init__(self) -> None:
        pages = sorted((Path(__file__).parents[2] / "docs").rglob("*.md"))
        lines = (line for page in pages for line in page.read_text(encoding="utf-8").splitlines())
        words = [word for line in lines if line[:1].isalpha() for word in line.split()]
        self._next: dict[str, list[str]] = defaultdict(list)
        for word, following in pairwise([*words, words[0]]):
            self._next[word].append(following)
        self._word, self._random = words[0], random.Random(0)

    def write(self, count: int) -> str:
        words = []
        for _ in range(count):
            self._word = self._random.choice(self._next[self._word])
            words.append(self._word)
        return " ".join(words)


def _many_games(scratch: Path) -> Iterator[Figure]:
    games, site = scratch / "games", scratch / "site"
    meetings = cycle(combinations([f"Model {number}" for number in range(PLAYERS)], 2))
    for seed, (west, east) in zip(range(GAMES), meetings, strict=False):
        write_game(games / f"g{seed}", west, east, "ab"[seed % 5 == 0], seed=seed, turns=3)
    command = [*DECISION_RA, "publish", games, "--out", site]
    yield Figure("Publishing 1,000 games of three turns", watch(command).seconds, "s")
    yield Figure("Publishing them again", watch(command).seconds, "s")
    if executable := next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None):
        with sync_playwright() as driver, serving(site) as url:
            browser = driver.chromium.launch(executable_path=executable, args=NO_NETWORK)
            for name, address in {"front page": "index.html", "gallery": "games.html"}.items():
                page = browser.new_page()
                started = time.perf_counter()
                page.goto(url.replace("127.0.0.1", LOOPBACK_HOST) + address)
                page.locator(".game").first.wait_for()
                yield Figure(f"Opening their {name}", time.perf_counter() - started, "s", at_most=1)
