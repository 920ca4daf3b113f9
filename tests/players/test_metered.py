"""A Python player that asks models through a Client, and programs that report their usage."""

import asyncio
import json
import shutil
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from decision_ra import ArenaError, Client, Refused, Suspended, play_match_async, read_game
from tests.guests.test_agent import agent
from tests.players.table import KEY
from tests.support.chat_server import COST, OPENING, ChatServer
from tests.support.games import ENGINES, command, local, play, read, resume, rows
from tests.support.providers import Provider, unmarked

PLANNER = """
from decision_ra import Client

class Planner:
    def __init__(self, model="sonnet5", style="Plan.", **unused):
        self.model, self.style = Client(model), style

    def decide(self, turn):
        messages = [{"role": "system", "content": self.style}, {"role": "user", "content": turn.briefing}]
        messages += [self.model.chat(messages).message, {"role": "user", "content": "Now act."}]
        return self.model.chat(messages, schema=True, top_p=0.5).content
"""


def plans_and_acts(request):
    return OPENING if "response_format" in request.body else "Build power."


def planner(roster=""):
    Path("planner.py").write_text(PLANNER)
    Path("roster.toml").write_text(textwrap.dedent(roster))
    return "python:planner.py:Planner"


def asks(question):
    class Asker:
        client = Client("sonnet5")

        def decide(self, turn):
            return question(self.client, [{"role": "user", "content": turn.briefing}])

    return Asker()


@pytest.mark.parametrize("engine", ENGINES)
def test_its_calls_are_retried_billed_logged_and_exported_as_they_were_sent(serve, engine):
    server = serve(Provider(plans_and_acts), faults=["429", "reset"])
    use = play(planner(), engine=engine).players["a"].llm
    assert (use.calls, use.failures, use.self_reported) == (8, {"provider": 2}, False)
    assert use.cost_usd == pytest.approx(server.reply.billed_usd)
    assert server.requests[-1].body["top_p"] == 0.5
    assert "reasoning_details" in server.requests[-1].body["messages"][2]
    assert command("verify", "game").returncode == command("export", "game", "--out", "data").returncode == 0
    exported = [each["messages"] for each in rows("data", name="chat.jsonl") if each["slot"] == "a"]
    assert [[(m["role"], m["content"]) for m in each] for each in exported] == [
        [*((m["role"], m["content"]) for m in unmarked(each)), ("assistant", plans_and_acts(each))]
        for each in server.requests[2:]
    ]
    assert "Now act." in Path("game/report.html").read_text()


def test_the_cap_stops_it_within_a_turn_and_a_resume_pays_for_no_reply_twice(serve):
    server, notices = serve(plans_and_acts), []
    with pytest.raises(Suspended, match="--max-cost"):
        play(planner(), max_cost=3 * COST, on_notice=notices.append)
    assert (len(server.requests), len(rows(slot="a")), notices) == (3, 1, [])
    assert read("status.json")["has_unknown_cost"] is False
    assert "--max-cost" in command("status", "game").stdout.partition("run-match --resume")[2]
    assert resume(max_cost=1).players["a"].llm.cost_usd == pytest.approx(6 * COST)
    assert len({each.raw for each in server.requests}) == len(server.requests) == 6
    assert [len(row["chats"]) for row in rows(slot="a")] == [2, 2, 2]


def test_a_player_that_swallows_errors_or_asks_in_threads_cannot_pass_the_cap(serve):
    class Stubborn:
        def start(self, intro):
            self.client = Client("sonnet5")

        def ask(self, number):
            try:
                return self.client.chat([{"role": "user", "content": str(number)}]).content
            except Exception:
                return OPENING

        def decide(self, turn):
            with ThreadPoolExecutor(20) as pool:
                return list(pool.map(self.ask, range(20)))[-1]

    server = serve()
    with pytest.raises(Suspended, match="--max-cost"):
        play(Stubborn(), max_cost=5 * COST)
    assert (len(server.requests), rows()) == (5, [])


def test_two_async_players_on_the_callers_loop_each_pay_for_their_own(serve):
    class Voter:
        def __init__(self, votes):
            self.client, self.votes = Client("sonnet5"), votes

        async def decide(self, turn):
            asked = (self.client.achat([{"role": "user", "content": "Go."}]) for _ in range(self.votes))
            return (await asyncio.gather(*asked))[0].content

    serve()
    result = asyncio.run(play_match_async(Voter(1), Voter(3), out="game", max_ticks=401, video=False))
    assert [side.llm.calls for side in result.players.values()] == [2, 6]


def test_time_in_a_call_is_not_the_players_and_a_stalled_model_loses_no_turn(serve):
    serve(plans_and_acts, delay=0.6, faults=[None, None, "stall", "stall"])
    with pytest.raises(Suspended, match="no answer within 1 s, twice"):
        play(planner(), turn_timeout=1)
    assert [row["error"] for row in rows(slot="a")] == [None]


def test_conversations_that_take_turns_are_each_logged_once(serve):
    class Council:
        def __init__(self):
            self.client, self.talks = Client("sonnet5"), {"economy": [], "army": []}

        def decide(self, turn):
            for topic, talk in self.talks.items():
                talk.append({"role": "user", "content": f"{topic} {turn.turn}"})
                talk.append(self.client.chat(talk).message)
            return OPENING

    serve()
    play(Council(), max_ticks=1001)
    assert [[len(chat["messages"]) for chat in row["chats"]] for row in rows(slot="a")] == [[2, 2]] * 5


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (lambda client, messages: client.chat("Hello"), "list of messages"),
        (lambda client, messages: client.chat([]), "list of messages"),
        (lambda client, messages: client.chat([{"role": "user", "content": [{}]}]), "list of messages"),
        (lambda client, messages: client.chat(messages, stream=True), "cannot set 'stream'"),
        (lambda client, messages: Client("script:macro").chat(messages), "only models"),
        (lambda client, messages: Client("qu" + "ick").chat(messages), "named in the player's args"),
        (lambda client, messages: [client.chat(messages) for _ in range(4)], "more than 3 times"),
        (lambda client, _: client.chat([{"role": "user", "content": "x" * 9001}]), "at most 9,000 bytes"),
        (
            lambda client, _: [client.chat([{"role": "user", "content": c * 5000}]) for c in "ab"],
            "over 9,000",
        ),
    ],
)
def test_a_mistake_stops_the_game_with_its_cause(serve, monkeypatch, question, words):
    monkeypatch.setattr("decision_ra.players.metered.MAX_CALLS", 3)
    monkeypatch.setattr("decision_ra.players.metered.MAX_TURN_BYTES", 9000)
    serve()
    with pytest.raises(ArenaError, match=words) as raised:
        play(asks(question))
    assert "decision_ra/players" not in raised.value.message


def test_a_client_needs_a_match_and_its_key_is_checked_before_the_game():
    with pytest.raises(Refused, match="only for a turn of a match"):
        Client("sonnet5").chat([{"role": "user", "content": "Hello"}])
    with pytest.raises(Refused, match="OPENROUTER_API_KEY is not set"):
        play(planner())
    assert not Path("game/decisions.jsonl").exists()


def test_a_key_in_a_message_is_neither_sent_nor_logged(serve):
    server = serve()
    play(asks(lambda client, messages: client.chat([{"role": "user", "content": f"I have {KEY}"}]).content))
    assert server.requests[0].body["messages"][0]["content"] == "I have [key]"
    assert KEY not in Path("game/decisions.jsonl").read_text()


ARMS = """
[players.bold]
spec = "python:planner.py:Planner"
args = {{ model = "mine", style = "Attack. token-A1B2C3D4", depth = 2 }}

[players.shy]
spec = "bold"
args = {{ depth = 3 }}

[players.mine]
spec = "{spec}"
temperature = 0.25

[players.unused]
spec = "sonnet5"
"""


def test_one_file_serves_many_arms_whose_presets_go_with_them_and_stay_private():
    with ChatServer(plans_and_acts) as server:
        planner(ARMS.format(spec=local(server)))
        with pytest.raises(Suspended):
            play("bold", "shy", roster="roster.toml", max_cost=COST)
        Path("roster.toml").unlink()
        resume(max_cost=1)
    assert {(each.body["temperature"], each.body["messages"][0]["content"]) for each in server.requests} == {
        (0.25, "Attack. token-A1B2C3D4")
    }
    assert list(read("runtime_config.json")["players"]["a"]["presets"]) == ["mine"]
    assert command("publish", "game", "--out", "site").returncode == 0
    assert command("export", "game", "--out", "data").returncode == 0
    assert command("verify", "site").returncode == 0
    assert command("rate", "game", "--out", "rated").returncode == 0
    players = read("ratings.json", "rated")["players"]
    assert sorted(each["settings"] for each in players) == [
        f"model=mine, depth={depth}, mine is test/model (temperature 0.25)" for depth in (2, 3)
    ]
    for archive in Path("site").rglob("*.zip"):
        shutil.unpack_archive(archive, "site/unpacked")
    shown = [each for top in ("site", "data", "rated") for each in Path(top).rglob("*") if each.is_file()]
    for path in (*shown, Path("game/report.html")):
        assert b"A1B2C3D4" not in path.read_bytes()
        assert server.url.split("/")[2].encode() not in path.read_bytes()


@pytest.mark.parametrize(
    "edit",
    [
        lambda player: player["settings"]["args"].update(style="Run this."),
        lambda player: player["presets"]["mine"]["settings"].update(key_variable="HOME"),
    ],
)
def test_a_folder_cannot_give_a_trusted_class_other_arguments_or_send_a_key_elsewhere(edit):
    with ChatServer(plans_and_acts) as server:
        planner(ARMS.format(spec=local(server)))
        with pytest.raises(Suspended):
            play("bold", roster="roster.toml", max_cost=COST)
        config = read("runtime_config.json")
        edit(config["players"]["a"])
        Path("game/runtime_config.json").write_text(json.dumps(config))
        with pytest.raises(Refused, match="never named"):
            resume(max_cost=1)


def test_a_tournaments_cap_holds_for_it(serve):
    server = serve(plans_and_acts)
    players = ("--player", planner(), "--player", "script:idle", "--rounds", 2, "--max-ticks", 601)
    assert (
        command("tournament", *players, "--max-cost", 8 * COST, "--out", "cup", "--jobs", 2).returncode == 3
    )
    assert len(server.requests) in (8, 9)  # The other game may have had a call in flight.
    (standing,) = (
        each
        for each in json.loads(command("status", "cup", "--json").stdout)["standings"]
        if each["cost_usd"]
    )
    assert standing["cost_usd"] == pytest.approx(len(server.requests) * COST)


def reporting(kind, usage):
    if kind == "agent":
        return agent(f"answer(usage={usage!r})")
    Path("bot.py").write_text(
        f"class Bot:\n def decide(self, turn): return dict(commands=[], usage={usage!r})"
    )
    return "python:bot.py:Bot"


@pytest.mark.parametrize("kind", ["agent", "python"])
def test_reported_usage_counts_towards_the_cap_and_is_marked(kind):
    notices, usage = [], {"cost_usd": 0.004, "prompt_tokens": 900, "completion_tokens": 70}
    with pytest.raises(Suspended, match=r"\$0.0120 is spent"):
        play(reporting(kind, usage), max_cost=0.01, max_ticks=801, on_notice=notices.append)
    assert "--max-cost cannot stop the calls that" in notices[0]
    use = resume(max_cost=1).players["a"].llm
    assert (use.cost_usd, use.prompt_tokens, use.completion_tokens, use.self_reported) == (
        0.016,
        3600,
        280,
        True,
    )
    assert command("verify", "game").returncode == command("rate", "game", "--out", "rated").returncode == 0
    for page in ("game/report.html", "game/summary.md", "rated/leaderboard.html"):
        assert "$0.0160 (self-reported)" in Path(page).read_text()


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"cost_usd": 0}, 0),
        ({"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}, 0.0135),
        *(({"cost_usd": each}, None) for each in (-5, "much", 1e300)),
        ({"dollars": 3}, None),
        ("free", None),
    ],
)
def test_usage_without_a_cost_is_priced_high_and_bad_usage_is_told_but_costs_no_turn(usage, cost):
    notices = []
    result = play(reporting("python", usage), on_notice=notices.append)
    assert (read_game("game").cost("a").known_usd, result.players["a"].failed_turns) == (cost, 0)
    assert sum("cannot be read" in each for each in notices) == (cost is None)
