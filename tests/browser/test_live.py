"""`decision-ra live`, beside real runs."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import httpx
import pytest
from playwright.sync_api import expect

from decision_ra import Suspended
from tests.browser.served import Seat, serving
from tests.support.chat_server import OPENING, ChatServer, error
from tests.support.games import ENGINES, command, local, match_arguments, play, rows, running, wait_until

MARKUP = "<img src=x onerror=alert(1)> Tanks first."


def state_of(url, until=lambda state: True, path="state"):
    def fitting():
        response = httpx.get(url + path)
        return response.is_success and until(response.json()) and response.json()

    return wait_until(fitting)


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize("engine", ENGINES)
def test_the_page_follows_a_game_through_a_suspension_to_its_report(visit, engine):
    replies = Queue()
    thought = json.dumps(json.loads(OPENING) | {"thoughts": MARKUP})
    with ChatServer(lambda _: replies.get()) as server:
        arguments = match_arguments(local(server), "cpu:easy", "--engine", engine, ticks=801)
        with running(*arguments) as first, serving("live", "game", log="live.log") as live:
            page = visit(live.url, {"width": 1920, "height": 1080})
            expect(page.locator("#side-a .doing")).to_contain_text("thinking")
            for reply in (thought, OPENING, error(402, "No credit")):
                replies.put(reply)
            expect(page.locator("#banner")).to_contain_text("suspended")
            assert first.wait() == 3
            assert server.url.split("/")[2] not in httpx.get(live.url + "state").text
            assert httpx.get(live.url + "report.html").status_code == 404
            expect(page.locator("#position")).to_have_text("Turn 2")
            page.click("#previous")
            expect(page.locator("#side-a .thoughts")).to_have_text(MARKUP)
            expect(page.locator("#side-a .figures")).to_contain_text("cost $0.0010")
            expect(page.locator("#side-a .orders")).to_contain_text("deploy")
            with running(*arguments, "--resume"):
                replies.put(OPENING)
                expect(page.locator("#position")).to_have_text("Turn 1 of 3")
                page.click("#present")
                expect(page.locator("#position")).to_have_text("Turn 3")
                assert page.evaluate("document.documentElement.scrollHeight") == 1080
                replies.put(OPENING)
                page.click("#report")
                expect(page.locator("h1")).to_contain_text("wins")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live") / "game"
    play("script:rush", "script:macro", out=folder, max_ticks=2000)
    (folder / "thumb.jpg").symlink_to(folder / "runtime_config.json")
    before = snapshot(folder)
    with serving("live", folder, log=folder.with_name("live.log")) as live:
        yield live.url
        live.send_signal(signal.SIGINT)
        assert live.wait() == 0
    assert snapshot(folder) == before


def test_a_hundred_viewers_each_get_the_game_and_then_only_what_is_new(finished):
    def watch(_):
        whole = http.get("state").json()
        news = http.get("state", params={"key": whole["key"], "turns": 9}).json()
        return len(whole["turns"]), bool(whole["board"]), news["turns"] == whole["turns"][9:], news["board"]

    with httpx.Client(base_url=finished, timeout=60) as http, ThreadPoolExecutor(100) as viewers:
        assert set(viewers.map(watch, range(100))) == {(10, True, True, None)}


@pytest.mark.parametrize(
    "path",
    ["runtime_config.json", "journal.jsonl", "engine.log", "thumb.jpg", "%2e%2e/live.log", "x/report.html"],
)
def test_it_serves_no_other_file(finished, path):
    assert httpx.get(finished + path).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "10.1.2.3"}, 403),
        ({"Host": "[bad"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 200),
    ],
)
def test_other_names_and_origins_are_refused(finished, headers, status):
    assert finished.startswith("http://127.0.0.1:")
    assert httpx.get(finished, headers=headers).status_code == status


@pytest.mark.slow
def test_a_taken_port_and_a_folder_without_a_game_are_refused(finished):
    play()
    assert "Cannot listen" in command("live", "game", "--port", finished.split(":")[2].strip("/")).stderr
    assert "holds no game or batch" in command("live", "typo").stderr


def test_a_new_game_in_the_same_folder_replaces_the_old():
    with pytest.raises(Suspended):
        play(max_time=0.001, game_id="old")
    with serving("live", "game") as live:
        old = state_of(live.url)
        play("script:rush", game_id="new")
        new = state_of(live.url, lambda state: state["ending"], f"state?key={old['key']}&turns=1")
    assert (len(old["turns"]), new["first"], len(new["turns"])) == (1, 0, 3)


def test_a_humans_game_is_shown_only_once_it_has_ended_unless_the_host_asks():
    with (
        serving(*match_arguments("human", "script:rush")) as match,
        serving("live", "game", log="live.log") as live,
        serving("live", "game", "--reveal", log="reveal.log") as revealing,
    ):
        seat = Seat(match.url)
        seat.send("end")
        state_of(revealing.url, lambda state: state["turns"])
        secret = state_of(live.url)
        assert (secret["turns"], secret["board"], secret["is_secret"]) == ([], None, True)
        assert match.url.split("/")[3] not in httpx.get(revealing.url + "state").text
        seat.send("end", {"type": "surrender"})
        assert len(state_of(live.url, lambda state: state["ending"])["turns"]) == len(rows(slot="a")) == 2


def test_a_batch_shows_its_standings_and_leads_to_each_game(visit):
    players = ("--player", "script:rush|<i>R</i>", "--player", "script:idle")
    with (
        running("tournament", *players, "--rounds", 1, "--max-ticks", 601, "--out", "cup"),
        serving("live", "cup", log="live.log") as live,
    ):
        page = visit(live.url)
        expect(page.locator("#title")).to_have_text("Tournament: finished")
        expect(page.locator("#standings tr").first).to_have_text("<i>R</i>200$0.00")
        assert httpx.get(live.url + "batch.json").status_code == 404
        assert httpx.get(live.url + page.get_attribute("#leaderboard", "href")).is_success
        page.locator("#games a").first.click()
        expect(page.locator("#position")).to_have_text("Turn 3")
        page.click("#report")
        expect(page.locator("h1")).to_contain_text("<i>R</i>")
