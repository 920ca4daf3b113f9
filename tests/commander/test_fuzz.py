"""Seeded nonsense, played on the real engines."""

import random

from decision_ra.commander.schema import COMMAND_TYPES, MAX_MESSAGE, STANCES
from decision_ra.records.log import Answer
from tests.commander.table import DEPLOY, build, train

JUNK = [
    *(None, True, False, 0, -1, 2.5, 10**400, -(10**30), float("nan"), float("inf"), 1e308),
    *(
        "",
        " ",
        "null",
        "NaN",
        "9" * 5000,
        "²",
        "٣",
        "1-",
        "5-2",
        "#",
        ",",
        "\ud800",
        "\x00\n\u202e",
        "s",
        "{0}",
    ),
    *([], {}, [[]], [None], [[1, [2]]], {"type": {"type": []}}, list(range(500))),
]
SENSE = {
    "units": ["army", "idle", "e1", "harv", "mcv", "F1", "alpha", "5-30", [4, 6, 8], "e6", 3],
    "item": ["e1", "e3", "e6", "powr", "proc", "barr", "weap", "ftur", "harv", "apc", "dome", "silo"],
    "count": [1, 2, 5],
    "x": range(5, 100),
    "y": range(5, 45),
    "target": [*range(1, 12), *range(1001, 1006)],
    "name": ["alpha", "bravo"],
    "stance": STANCES,
    "on": [True, False],
    "queued": [True, False],
    "repeat": [True, False, None],
    "together": [True, False],
}
TYPES = [name for name in COMMAND_TYPES if name not in ("surrender", "sell", "wait")]


def command(dice, types):
    if dice.random() < 0.03:
        return dice.choice(JUNK)
    fields = {"type": types} | SENSE
    return {key: dice.choice(JUNK if dice.random() < 0.12 else values) for key, values in fields.items()}


def play(table):
    dice = random.Random(4)
    opening = (DEPLOY, build("powr"), build("barr"), build("proc"), train("e1", 5), train("e6"))
    table.do(*opening, b=opening)
    table.until_owned("proc")
    record = []
    for turn in range(25):
        types = [*TYPES, "sell", "wait"] if turn > 20 else TYPES
        answers = {slot: Answer(commands=[command(dice, types) for _ in range(45)]) for slot in "ab"}
        for results in table.answer(answers).values():
            record += results
        if table.standing.eliminated:
            break
        assert table.view is None or len(table.text.encode().decode()) < 6000
    return record, table.text


def test_no_command_raises_and_the_same_answers_give_the_same_game(new_table, engine):
    results, last_briefing = play(new_table(engine))
    assert len(results) >= 21 * 2 * 45
    assert all(0 < len(result.message) <= MAX_MESSAGE and result.message.isprintable() for result in results)
    assert len({result.message.split(":")[0] for result in results if result.ok}) >= 12
    assert play(new_table(engine)) == (results, last_briefing)
