"""report.html: what it adds to every game, and how soon that of a very long game opens."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import Figure
from decision_ra.results.report import write_report
from tests.support.browser import CHROMIUM_NAMES, NO_NETWORK
from tests.support.written import write_game

# In a fresh process that has loaded only what a match has by then.
WRITE_FIRST_REPORT = """
import pathlib, sys, time
from decision_ra.records.folder import GameFolder
folder = GameFolder(pathlib.Path(sys.argv[1]))
folder.read_config(), folder.read_result(), next(folder.read_decisions())
started = time.process_time()
from decision_ra.results.report import write_report
write_report(folder)
print(time.process_time() - started)
"""
WORDY_TURN = {"briefing": "A line of the briefing.\n" * 170, "reasoning": "Let me think. " * 200}


def measure(scratch: Path) -> Iterator[Figure]:
    usual = write_game(scratch / "usual", turns=150, cpu="ab")
    command = [sys.executable, "-c", WRITE_FIRST_REPORT, usual.path]
    seconds = min(float(subprocess.check_output(command)) for _ in range(3))
    yield Figure("writing it for cpu against cpu, with imports", 1000 * seconds, "ms of CPU", at_most=120)

    report = write_report(write_game(scratch / "long", turns=1500, changes=lambda turn, slot: WORDY_TURN))
    yield Figure("size at 1,500 turns of two wordy models", report.stat().st_size / 1e6, "MB")
    if executable := next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None):
        with sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=executable, args=NO_NETWORK).new_page()
            started = time.perf_counter()
            page.goto(report.as_uri())
            page.get_by_text("Plan a1.", exact=True).wait_for()
            yield Figure("opening that in Chromium", time.perf_counter() - started, "s", at_most=2)
