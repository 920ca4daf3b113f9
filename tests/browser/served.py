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


def point_of(page, x, y):
    """Where a place is on a map that shows all of the board."""
    board = json.loads(page.locator("#setup").text_content())["board"]
    box, size = page.locator("#map > canvas").bounding_box(), (len(board["terrain"][0]), len(board["terrain"]))
    scale = min(box["width"] / size[0], box["height"] / size[1])
    return (
        box["x"] + box["width"] / 2 + (x + 0.5 - board["corner"][0] - size[0] / 2) * scale,
        box["y"] + box["height"] / 2 + (y + 0.5 - board["corner"][1] - size[1] / 2) * scale,
    )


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
