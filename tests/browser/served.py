"""Commands that print an address, and a person at a seat."""

import json
import re
from contextlib import contextmanager

import httpx

from tests.support.games import running, wait_until


@contextmanager
def serving(*arguments, log="run.log"):
    with running(*arguments, log=log) as process:
        wait_until(lambda: "http://" in process.output() or process.poll() is not None)
        assert "http://" in process.output(), process.output()
        process.url = re.search(r"http://\S+", process.output())[0]
        yield process


class Seat:
    """What the seat's page does, without a browser."""

    def __init__(self, url):
        self.http = httpx.Client(base_url=url, timeout=60)

    def state(self, until=lambda state: state["phase"] == "turn"):
        def fitting():
            try:
                state = self.http.get("state").json()
            except httpx.TransportError:
                return None
            return until(state) and state

        return wait_until(fitting)

    def send(self, action, *commands, **fields):
        return self.http.post(action, json=self.state()["draft"] | {"commands": commands} | fields)


def point_on(box, size, corner, cell):
    """Where a cell is on a canvas that shows all of the board."""
    scale = min(box["width"] / size[0], box["height"] / size[1])
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return tuple(middle[axis] + (cell[axis] + 0.5 - corner[axis] - size[axis] / 2) * scale for axis in (0, 1))


def point_of(page, *cell):
    """On a seat's map, which it first zooms out."""
    page.click("#whole")
    board = json.loads(page.locator("#setup").text_content())["board"]
    size = len(board["terrain"][0]), len(board["terrain"])
    return point_on(page.locator("#map > canvas").bounding_box(), size, board["corner"], cell)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def follow_tips(page, *, by_touch=False, until=lambda: False):
    """Plays as someone who does nothing but press what the tips mark. Returns the number of presses."""
    press, presses = page.touchscreen.tap if by_touch else page.mouse.click, 0
    while True:
        page.wait_for_selector("#end-turn:enabled, #ending[open]")
        settle(page)
        if page.locator("#ending[open]").count() or until():
            return presses
        marked = page.locator(".advised, .ring")
        assert marked.count() == 1, page.locator("#coach").text_content()
        assert presses < 400
        box = marked.bounding_box()
        press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        presses += 1
