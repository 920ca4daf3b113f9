import asyncio
import random
import shutil
from collections import Counter
from functools import partial

import pytest

from decision_ra.batch.budget import Budget, GameQueue
from decision_ra.batch.overview import read_overview
from decision_ra.batch.run import run_batch
from decision_ra.errors import Refused
from decision_ra.events import ignore
from decision_ra.ratings.rate import rate
from decision_ra.records.batch_folder import read_batch
from decision_ra.records.config import SeatedPlayer
from decision_ra.records.folder import write_record
from decision_ra.records.status import Status
from decision_ra.records.validation import Validation
from decision_ra.results.history import read_progress
from decision_ra.tournament.plan import TOURNAMENT
from decision_ra.tournament.sequential import ENDINGS
from tests.support.written import write_result
from tests.tournament.helpers import OUT, games, options, planned, read_json, saved

VALID = Validation(
    passed=True,
    reason=None,
    checks={},
    skipped=(),
    run_date="",
    parameters={},
    stages=(),
    results={},
    overall_passed=True,
    output_files=(),
)


def entered(*names, **given):
    specs = {name: f"local:{name}@http://127.0.0.1:1/v1|{name}" for name in (*names, given.get("anchor"))}
    given |= {"anchor": specs[given["anchor"]]} if "anchor" in given else {}
    return partial(saved, *(specs[name] for name in names), until_separated=True, **given)


def play(begin, strengths, most_games=1000):
    """One run with the real queue, in which the strengths in Elo and each game's id decide its winner."""
    state = begin()
    queue = GameQueue(state, Budget(state, dict.fromkeys(state.record.players, 0)), None)
    for _ in range(most_games):
        queue.refill()
        if not (game := queue.take([])):
            break
        west, east = (SeatedPlayer(**dict(game.players[slot])) for slot in "ab")
        chance = 1 / (1 + 10 ** ((strengths[east.name] - strengths[west.name]) / 400))
        winner = "a" if random.Random(game.game_id).random() < chance else "b"
        folder = write_result(game.folder.path, west, east, winner, seed=game.options["seed"])
        write_record(folder.validation, VALID, durable=False)
        game.state, game.progress = "finished", read_progress(folder.path)
    return state


def ending(tournament):
    return next((name for name, text in ENDINGS.items() if text == tournament.outlook()), None)


def played():
    return Counter("".join(sorted(game.path.name[4:].split("_vs_"))) for game in games())


def test_it_stops_when_the_leaderboard_gives_each_player_a_tier():
    begin = entered("a", "b", "c")
    state = play(begin, {"a": 5000, "b": 2500, "c": 0})
    assert ending(state) == "separated"
    assert played()["ac"] == 2, "players who are not neighbours meet only once"
    ratings = rate([OUT / "games"], OUT)
    assert ratings.sequential and [each.tier for each in ratings.players] == [1, 2, 3]
    assert not ratings.unfinished.tournaments
    assert "results decided when it stopped" in (OUT / "leaderboard.html").read_text()
    again = begin()
    assert (ending(again), len(again.games), again.games_in("waiting")) == ("separated", len(state.games), [])


def test_a_settled_comparison_gets_no_more_games_and_a_close_one_gets_all_its_rounds():
    state = play(entered("a", "b", "c", rounds=14), {"a": 5000, "b": 0, "c": 0})
    assert ending(state) == "rounds"
    assert played()["bc"] == 28 > played()["ab"] + played()["ac"]
    assert [each.tier for each in rate([OUT], OUT).players] == [1, 2, 2]


def test_interruptions_change_no_decision():
    begin, strengths = entered("a", "b", "c", "d", rounds=3), {"a": 300, "b": 200, "c": 100, "d": 0}
    play(begin, strengths)
    in_one_run = [game.path for game in games()]
    shutil.rmtree(OUT)
    while not ending(play(begin, strengths, most_games=3)):
        pass
    assert [game.path for game in games()] == in_one_run


def test_an_added_player_meets_everyone_and_then_only_its_neighbour():
    strengths = {"a": 5000, "b": 2500, "c": 0}
    first = entered("a", "b")
    assert len(play(first, strengths).games) == 14
    assert ending(play(entered("a", "b", "c"), strengths)) == "separated"
    assert played()["ac"] == 2 < played()["bc"]


def test_two_players_that_always_beat_the_anchor_stop():
    state = play(entered("a", "b", anchor="z"), {"a": 5000, "b": 2500, "z": 0})
    assert ending(state) == "anchor"
    assert played().keys() == {"az", "bz"} and max(played().values()) < 20


def test_an_anchor_between_two_players_separates_them():
    assert ending(play(entered("a", "b", anchor="z"), {"a": 5000, "b": 0, "z": 2500})) == "separated"


def test_games_that_cannot_be_rated_are_not_played_again_and_again():
    begin = entered("a", "b")
    play(begin, {"a": 0, "b": 0}, most_games=2)
    for game in games():
        game.config.unlink()
    assert ending(play(begin, {"a": 0, "b": 0})) == "unrated"
    assert len(games()) == 2


def test_the_default_ceiling_never_becomes_a_full_schedule_unasked():
    assert entered("a", "b")().plan.rounds == 50
    with pytest.raises(Refused, match="--rounds"):
        planned(until_separated=False)


@pytest.mark.usefixtures("forked_workers")
def test_a_real_run_plays_stage_after_stage_and_says_why_it_stopped():
    given = options("script:idle", "script:rush", until_separated=True, rounds=2, jobs=2, max_ticks=200)
    asyncio.run(run_batch(TOURNAMENT, given, ignore))
    status = read_json(OUT / "status.json")
    assert status["state"] == "finished" and "4 of 4 games finished, and some neighbours" in status["message"]
    assert read_json(OUT / "ratings.json")["sequential"]
    assert read_overview(read_batch(OUT), Status(**status)).message == status["message"]
