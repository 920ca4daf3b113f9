import asyncio
import json

import pytest

from decision_ra.commander.view import Guide, View
from decision_ra.errors import Refused
from decision_ra.game.base import opponent
from decision_ra.players.protocol import Intro, Turn
from decision_ra.players.script import SCRIPTS
from decision_ra.players.script.driver import ScriptDriver, answer
from decision_ra.records.config import PlayerConfig
from tests.commander.table import DEPLOY, build


def play(table, scripts, turns=150):
    results = []
    while table.turn < turns and not table.standing.eliminated:
        answers = {
            s: answer(name, table.seats[s].guide, table.views[s])
            for s, name in scripts.items()
            if table.views[s]
        }
        assert all(reply.thoughts for reply in answers.values())
        results += [result for side in table.answer(answers).values() for result in side]
    assert sum(not result.ok for result in results) <= 0.05 * len(results)


@pytest.mark.parametrize("slot", ["a", "b"])
def test_rush_eliminates_idle_within_four_minutes(new_table, engine, slot):
    table = new_table(engine)
    play(table, {slot: "rush", opponent(slot): "idle"}, turns=30)
    assert table.standing.eliminated == (opponent(slot),)


def test_rush_finds_an_enemy_that_has_moved_away(new_table):
    table = new_table()
    hideout = table.seats["b"].guide.map.ore_fields[1].cell
    table.do(b=(DEPLOY | {"x": hideout[0], "y": hideout[1]}, build("powr")))
    play(table, {"a": "rush"})
    assert table.standing.eliminated == ("b",)


@pytest.mark.slow
def test_macro_beats_the_normal_cpu(new_table, engine):
    table = new_table(engine, seed=3, cpu={"b": "normal"})
    play(table, {"a": "macro"})
    assert table.standing.stats["a"].score > table.standing.stats["b"].score
    assert "a" not in table.standing.eliminated


@pytest.mark.openra
def test_macro_plays_an_allied_faction(new_table):
    table = new_table("openra", factions=("france", "ukraine"), cpu={"b": "easy"})
    play(table, {"a": "macro"})
    assert table.standing.stats["a"].score > 2 * table.standing.stats["b"].score


def test_macro_lazy_builds_an_army_while_it_waits_through_most_turns(new_table):
    table, asked = new_table(), 0
    while table.turn < 35:
        asked += table.view is not None
        play(table, {"a": "macro-lazy"}, turns=table.turn + 1)
    stats = table.standing.stats["a"]
    assert asked <= 17 and stats.harvesters >= 5 and stats.army_value >= 3000


def test_greedy_answers_once_and_is_ahead_of_macro_in_a_short_game(new_table):
    table, turns_with_commands = new_table(), []
    while table.turn < 25:
        if answer("greedy", table.seats["a"].guide, table.view).commands:
            turns_with_commands.append(table.view.turn)
        play(table, {"a": "greedy", "b": "macro"}, turns=table.turn + 1)
    assert turns_with_commands == [1]
    assert table.standing.stats["a"].score > table.standing.stats["b"].score


def config(script):
    return PlayerConfig(kind="script", spec=f"script:{script}", name="Script", script=script)


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_new_driver_gives_the_same_answer_from_json_alone(new_table, script):
    """So a resumed game goes on as it would have, and a script knows no more than an agent."""
    table = new_table()
    play(table, {"a": script}, turns=14)
    table.until(lambda: table.view)
    seat = table.seats["a"]
    guide = Guide.model_validate_json(seat.guide.model_dump_json())
    view = View.model_validate_json(table.view.model_dump_json())

    async def ask():
        driver = ScriptDriver(config(script))
        await driver.start(
            Intro(game_id="g", engine="lite", slot="a", max_ticks=1, system_prompt="", guide=guide)
        )
        return await driver.decide(Turn(turn=14, tick=view.tick, briefing="", view=view, deadline_s=1), None)

    reply = asyncio.run(ask())
    assert reply == answer(script, seat.guide, table.view)
    assert json.loads(reply.reply) == {
        "thoughts": reply.thoughts,
        "notes": reply.notes,
        "commands": [*reply.commands],
    }


def test_an_unknown_script_is_refused():
    with pytest.raises(Refused, match="idle, greedy, rush, macro, macro-lazy, expert"):
        ScriptDriver(config("turtle"))
