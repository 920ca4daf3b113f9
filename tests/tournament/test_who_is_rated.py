import csv
from pathlib import Path

import pytest

from decision_ra.players.specs import parse_spec
from decision_ra.ratings.rate import rate
from decision_ra.records.config import SeatedPlayer, player_id
from decision_ra.records.log import Call, Decision, JournalEntry
from tests.support.written import player, write_result
from tests.tournament.helpers import planned


def seated(spec):
    return SeatedPlayer(**dict(parse_spec(spec, {})))


def local(model, port=1):
    return seated(f"local:{model}@http://127.0.0.1:{port}/v1")


def rated():
    return rate([Path("games")], Path("out"))


def test_the_model_effort_and_provider_are_in_every_file():
    model = player("maker/model-5", "Mine", reasoning_effort="high").model_copy(update={"spec": "roster-key"})
    answers = {"models": {"maker/model-5-20260101": 9}, "providers": {"Small": 1, "Big": 8}}
    write_result(Path("games/1"), model, seated("cpu:easy"), answered=(answers, {}))
    mine, cpu = rated().players
    assert (mine.model, mine.effort, mine.providers, cpu.model) == (
        "maker/model-5",
        "high",
        ["Big", "Small"],
        None,
    )
    page = Path("out/leaderboard.html").read_text(encoding="utf-8")
    assert "maker/model-5, high effort, served by Big / Small" in page and "roster-key" not in page
    row = next(csv.DictReader(Path("out/ratings.csv").read_text().splitlines()))
    assert (row["model"], row["effort"], row["providers"]) == ("maker/model-5", "high", "Big, Small")


@pytest.mark.parametrize(
    ("asked", "games", "models"),
    [
        ("qwen3-8b", [["qwen3-8b"], ["llama3-70b"]], ["qwen3-8b", "llama3-70b"]),
        ("default", [["qwen3-8b"], ["llama3-70b"]], ["qwen3-8b", "llama3-70b"]),
        ("llama3.1", [["llama3.1:8b"], ["llama3.1:70b"], ["llama3.1"]], ["llama3.1:8b", "llama3.1:70b"]),
        ("gpt-4o", [["gpt-4o-2024-08-06"], ["gpt-4o-2024-11-20"], []], ["gpt-4o"]),
        ("qwen3-8b", [["qwen3-8b"], ["/models/Qwen3-8B-Q4_K_M.gguf"]], ["qwen3-8b"]),
        ("auto", [["qwen3-8b"], ["llama3-70b"]], ["auto"]),
        ("team", [["qwen3-8b"], ["llama3-70b"], ["llama3-70b", "qwen3-8b"]], ["team"]),
        ("qwen3-8b", [["llama3-70b"]], ["llama3-70b"]),
    ],
)
def test_local_servers_are_told_apart_by_the_model_that_answers(asked, games, models):
    for seed, names in enumerate(games):
        answers = ({"models": dict.fromkeys(names, 1)}, {})
        write_result(
            Path(f"games/{seed}"), local(asked, seed + 1), "other/model", seed=seed, answered=answers
        )
    players = [each for each in rated().players if each.model != "other/model"]
    assert sorted(each.model for each in players) == sorted(models)
    assert len({each.name for each in players}) == len(models)
    if len(models) == 1 or asked in models:
        assert next(each.id for each in players if each.model == models[0]) == player_id(local(asked))


def test_two_servers_that_are_asked_alike_can_meet():
    specs = tuple(local("model", port).spec for port in (1, 2))
    players = planned(*specs).record.players
    assert players == planned(*specs[::-1]).record.players
    west, east = (SeatedPlayer(**dict(each)) for each in players.values())
    write_result(Path("games/1"), west, east, answered=({"models": {"qwen3": 1}}, {"models": {"llama3": 1}}))
    assert [each.model for each in rated().players] == ["qwen3", "llama3"]


def test_time_outs_count_in_suspended_games():
    write_result(Path("games/1"), "slow", "fast")
    for name, west in (("2", "slow"), ("3", "stuck")):
        folder = write_result(Path("games", name), west, "fast")
        stats = folder.require_result().players["a"].stats
        folder.result.unlink()
        with folder.decisions.open("w") as log, folder.journal.open("w") as journal:
            for turn in (1, 2, 3):
                for slot, error in (("a", "timeout"), ("b", None)):
                    row = Decision(
                        turn=turn, tick=1, slot=slot, stats=stats, state_hash="", briefing="", error=error
                    )
                    print(row.model_dump_json(), file=log)
                    print(
                        JournalEntry(turn=turn, slot=slot, call=Call(error=error)).model_dump_json(),
                        file=journal,
                    )
    ratings = rated()
    counts = [(each.name, each.turns, each.failed_turns, each.timeouts) for each in ratings.players]
    assert counts == [("slow", 103, 3, 3), ("fast", 106, 0, 0)]
    assert sorted(ratings.unfinished.warnings()) == [
        "slow timed out 3 times in 1 unfinished game, which its rating leaves out.",
        "stuck timed out 3 times in 1 unfinished game, and has no rating.",
    ]


def test_an_unfinished_tournament_says_so_before_its_ratings():
    rate([Path(__file__).parents[1] / "fixtures/tournament-v1"], Path("out"))
    page = Path("out/leaderboard.html").read_text(encoding="utf-8")
    assert page.index("tournament-v1 is unfinished, with 2 of 6") < page.index("Games rated")
