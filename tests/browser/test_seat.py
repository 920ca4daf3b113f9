"""A person's seat, in Chromium and over HTTP."""

import json
import re
import signal
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from decision_ra.commander.schema import COMMAND_FIELDS, COMMAND_TYPES
from tests.browser.served import Seat, follow_tips, point_of, serving
from tests.support.browser import DESKTOP, PHONE, TABLET, is_in_sight, overflows_sideways
from tests.support.chat_server import OPENING, ChatServer
from tests.support.games import command, local, match_arguments, play, read, rows, wait_until

SECRET_PLAN = json.dumps(json.loads(OPENING) | {"thoughts": "A secret plan."})


def match(opponent="script:idle", *more, ticks=2000):
    return serving(*match_arguments("human|Tester", opponent, *more, ticks=ticks))


@pytest.mark.parametrize(
    ("engine", "screen"),
    [
        pytest.param("lite", TABLET, marks=pytest.mark.slow),
        ("lite", DESKTOP),
        pytest.param("openra", DESKTOP, marks=pytest.mark.openra),
    ],
)
def test_whoever_only_follows_the_tips_beats_the_beginner(visit, engine, screen):
    with match("cpu:beginner", "--engine", engine, ticks=30_000) as run:
        page = visit(run.url, screen, has_touch=screen == TABLET, is_mobile=screen == TABLET)
        assert follow_tips(page, by_touch=screen == TABLET) < 60
        expect(page.locator("#ending h2")).to_have_text("You won!")
        assert run.wait() == 0
    assert read("result.json")["end_reason"] == "elimination"
    assert all(result["ok"] for row in rows(slot="a") for result in row["results"])
    assert command("verify", "game").returncode == 0


def test_nothing_of_the_opponents_shows_until_the_end_and_then_its_thoughts_do(visit):
    with ChatServer(SECRET_PLAN) as server, match(f"{local(server)}|Rival", ticks=601) as run:
        seat, page = Seat(run.url), visit(run.url)
        for turn in (1, 2, 3):
            state = seat.state(lambda state, turn=turn: state.get("asked", {}).get("turn") == turn)
            assert set(state["asked"]["scene"]["actors"][0]) == {"a"}
            assert not re.search("secret plan|Rival|test/model", json.dumps(state) + seat.http.get("").text)
            assert seat.http.get("report").status_code == 404
            assert "assets" not in run.output()
            page.wait_for_selector("#end-turn:enabled")
            page.keyboard.press("Enter")
        assert run.wait() == 0
        with page.context.expect_page() as opened:
            page.click("#report")
    expect(opened.value.locator("#caption-b")).to_contain_text("A secret plan.")
    expect(opened.value.locator(".scoreboard .side-a")).to_contain_text("Tester human")


def test_a_closed_tab_and_a_killed_match_lose_no_order(visit):
    with match() as run:
        page, seat = visit(run.url), Seat(run.url)
        follow_tips(page, until=lambda: page.locator("#orders li").count() == 2)
        seat.state(lambda state: len(state["draft"]["commands"]) == 2)
        page.close()
        page = visit(run.url)
        expect(page.locator("#orders li")).to_have_count(2)
        run.send_signal(signal.SIGKILL)
        expect(page.locator("#prompt")).to_contain_text("Nothing is lost")
    with serving("resume", "game") as again:
        assert again.url == run.url
        assert len(seat.state()["draft"]["commands"]) == 2
        page.click("#end-turn")
        assert [each["type"] for each in wait_until(rows)[0]["commands"]] == ["deploy", "build"]


def test_a_seat_takes_only_its_secret_its_own_page_and_a_fitting_body():
    with match() as run:
        seat = Seat(run.url)
        draft, root = seat.state()["draft"], run.url.rsplit("/", 2)[0]
        assert [httpx.get(f"{root}/{path}").status_code for path in ("", "guess/", "guess/state")] == [
            404,
            403,
            403,
        ]
        assert httpx.post(f"{root}/%C3%A9/end", json=draft).status_code == 403
        for headers in ({"Origin": "http://other.example"}, {"Host": "rebound.example"}):
            assert seat.http.post("end", json=draft, headers=headers).status_code == 403
        bodies = (b"x" * 300_000, iter([b"x" * 300_000]), b"{", b"[" * 5000)
        assert [seat.http.post("end", content=each).status_code for each in bodies] == [413, 413, 400, 400]
        assert seat.send("end", *[{"type": "stop"}] * 41).status_code == 400
        assert seat.send("end", turn=2).status_code == 409
        assert rows() == []
        assert seat.send("end").is_success
        assert seat.http.post("end", json=draft).status_code == 409
        seat.send("end", {"type": "surrender"})
        assert run.wait() == 0
    assert not any(run.url.split("/")[3].encode() in each.read_bytes() for each in Path("game").iterdir())


def test_only_a_roster_gives_a_human_a_deadline_at_which_the_draft_is_played():
    Path("roster.toml").write_text('[players.quick]\nspec = "human"\nturn_seconds = 2')
    options = ("--roster", "roster.toml", "--turn-timeout", 0.01)
    with serving(*match_arguments("quick", "human", *options, ticks=200)) as run:
        wait_until(lambda: run.output().count("http://") == 2)
        urls = dict(re.findall(r"(\w+), open this.* (http\S+)", run.output()))
        quick, slow = Seat(urls["quick"]), Seat(urls["Human"])
        quick.send("draft", {"type": "deploy", "units": [1]})
        quick.state(lambda state: state["phase"] == "waiting")
        assert slow.send("end").is_success
        assert run.wait() == 0
    assert [(row["error"], len(row["commands"])) for row in rows()] == [(None, 1), (None, 0)]


def test_a_human_is_benched_at_one_address_one_game_at_a_time_and_marked(visit):
    with serving("bench", "--player", "human:Tester", "--games", 2, "--jobs", 2, "--out", "bench") as run:
        page = visit(run.url)
        page.on("dialog", lambda dialog: dialog.accept())
        for is_first in (True, False):
            page.wait_for_selector("#end-turn:enabled")
            page.click("#open-help")
            page.click("#surrender")
            expect(page.locator("#ending h2")).to_have_text("You lost")
            if is_first:
                page.click("#next-game")
        assert run.wait() == 0
    (player,) = read("bench.json", "bench")["players"]
    assert (player["name"], player["is_human"], player["losses"], player["cost_usd"]) == (
        "Tester",
        True,
        2,
        0,
    )
    assert command("publish", "bench", "--out", "site").returncode == 0
    for name in ("bench/bench.html", "site/leaderboard.html"):
        assert ">human</span>" in Path(name).read_text()
    assert not list(Path("site").rglob(".seat*"))


@pytest.mark.parametrize("screen", [PHONE, TABLET, {"width": 768, "height": 1024}])
def test_the_map_and_the_end_of_the_turn_are_in_sight(visit, screen):
    with match() as run:
        page = visit(run.url, screen, has_touch=True, is_mobile=True)
        page.wait_for_selector("#end-turn:enabled")
        assert not overflows_sideways(page)
        assert all(is_in_sight(page.locator(each)) for each in ("#end-turn", "#play-on", "#coach"))
        assert page.locator("#map").bounding_box()["height"] > 250


def test_every_command_and_field_can_be_given_by_mouse(visit):
    """In a position with every kind of thing, which the server is made to report."""
    with match() as run:
        state = Seat(run.url).state()
        places = {"3tnk": 20, "e6": 28, "harv": 36, "apc": 44, "mcv": 52, "barr": 60, "dome": 68}
        actors = [("a", kind, at, x, 10, 50, 0) for at, (kind, x) in enumerate(places.items(), 1)]
        actors += [("a", "e1", 8, 20, 16, 100, 0), ("b", "powr", 1001, 80, 30, 100, 0)]
        state["asked"]["scene"]["actors"] = [*zip(*actors, strict=True)]
        view = state["asked"]["view"]
        view["building_counts"] = dict.fromkeys(("fact", "barr", "powr"), 1)
        view["queues"] = [
            {"name": "infantry", "batches": [{"item": "e2", "count": 2}], "repeats": [], "progress": 5}
        ]
        view["support_powers"] = [{"id": "atom_bomb", "name": "Atom Bomb", "seconds_left": 0}]
        view["results"] = [
            {"number": 1, "ok": False, "code": "unreachable", "message": "move: 1 3tnk cannot."}
        ]
        state["asked"]["last_commands"] = [{"type": "move", "x": 40, "y": 40}]
        page, sent = visit(run.url), []
        page.route("**/state*", lambda route: route.request.url.endswith("=") and route.fulfill(json=state))
        page.route(
            re.compile("/(draft|end)$"),
            lambda route: (sent.append(route.request.post_data_json), route.fulfill(json={})),
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        page.wait_for_selector("#end-turn:enabled")
        page.click("#coach button")
        expect(page.locator("#news li").first).to_have_text("1Refused: 1 Heavy Tank cannot.")
        points = {
            cell: point_of(page, *cell) for cell in [*((x, 10) for x in places.values()), (80, 30), (40, 30)]
        }
        enemy, ground = points[80, 30], points[40, 30]
        corners = point_of(page, 17, 7), point_of(page, 30, 19)
        page.mouse.move(*corners[0])
        page.mouse.down()
        page.mouse.move(*corners[1], steps=2)
        page.mouse.up()
        expect(page.locator("#choices span")).to_have_text("Selected: 1 Heavy Tank, 1 Rifle Infantry")
        page.select_option("[aria-label=Retreat]", "50")
        page.get_by_role("button", name="Queue").click()
        for target in (ground, enemy):
            page.mouse.click(*target)
        page.select_option("[aria-label=Stance]", "hold_fire")
        page.select_option("[aria-label='Make group']", "alpha")
        steps = [
            *(("3tnk", action, target) for action, target in (("Move…", ground), ("Hunt a type…", enemy))),
            *(("3tnk", "Guard…", points[36, 10]), ("3tnk", "Stop", None), ("e6", "Capture…", enemy)),
            *(("e6", "Enter…", points[44, 10]), ("harv", "Harvest", None), ("apc", "Unload", None)),
            *(("mcv", "Deploy at…", ground), ("barr", "Rally point…", ground), ("barr", "Repair", None)),
            *(("dome", "Switch off", None), ("barr", "Sell", None)),
        ]
        for kind, action, target in steps:
            page.mouse.click(*points[places[kind], 10])
            page.click(f'[data-action="{action}"]')
            if target:
                page.mouse.click(*target)
        page.locator("li:has([data-item=powr])").get_by_text("Place").click()
        page.mouse.click(*ground)
        page.click("[data-tab=infantry]")
        expect(page.locator("[data-item=dog]")).to_contain_text("Needs Kennel")
        page.click("[data-repeat=e1]")
        page.get_by_label("Cancel one Grenadier").click()
        page.click("[data-tab=powers]")
        page.click("#items button")
        page.mouse.click(*enemy)
        with page.expect_request("**/end"):
            page.click("#play-on")
        page.wait_for_timeout(100)
    given = [each for draft in sent for each in draft["commands"]]
    assert {each["type"] for each in given} == set(COMMAND_TYPES) - {"surrender"}
    assert {field for each in given for field in each} == set(COMMAND_FIELDS) - {"on"}
    lasting = {"queued": True, "together": True, "retreat_below": 50}
    assert given[0] == {"type": "attack_move", "units": [1, 8], "x": 40, "y": 30, **lasting}
    assert {"type": "attack", "units": [1], "target": "powr", "queued": True, "retreat_below": 50} in given


def test_a_human_can_take_over_a_fork_but_not_join_a_cluster():
    play("script:rush")
    with serving(
        "match", "--from", "game", "--turn", 3, "--a", "human", "--out", "fork", "--no-video"
    ) as run:
        assert Seat(run.url).state()["asked"]["turn"] == 3
    refusal = command("bench", "--player", "human", "--cluster", "tcp://127.0.0.1:1", "--out", "bench").stderr
    assert "cannot play on a cluster" in refusal
