import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.players.reply import read_reply
from tests.players.table import round_tripped

PIECES = [
    *"{}[]()\"':,\\\n #-\u201c\u201d\ud800\0",
    *(
        '"commands":',
        '"thoughts":',
        '"notes":',
        '"type":',
        '"response":',
        '{"type":"deploy"}',
        '{"commands":[',
    ),
    *(
        "<think>",
        "</think>",
        "```",
        "//",
        "/*",
        "NaN",
        "1e999",
        "9" * 30,
        "4",
        "\\ud800",
        "\\u",
        "Final:",
        "maybe",
    ),
]
TEXT = st.one_of(st.text(max_size=12), st.lists(st.sampled_from(PIECES), max_size=6).map("".join)).map(
    lambda text: text.encode(errors="replace").decode()
)
VALUES = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(-(10**9), 10**9), st.floats(-1e30, 1e30), TEXT),
    lambda values: st.lists(values, max_size=3),
    max_leaves=4,
)
COMMANDS = st.lists(
    st.fixed_dictionaries(
        {"type": st.sampled_from(["move", "train"])}, optional={"units": VALUES, "x": VALUES}
    ),
    max_size=3,
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_text_gives_an_answer_that_the_log_can_hold(text, cut_off):
    answer = round_tripped(read_reply(text, cut_off=cut_off))
    assert not (answer.error and answer.commands)


@settings(max_examples=100)
@given(TEXT, TEXT, COMMANDS, st.permutations(range(3)), st.booleans(), st.sampled_from([None, 1]), st.data())
def test_valid_json_is_read_exactly_and_a_cut_only_drops_commands(
    thoughts, notes, commands, order, ascii_only, indent, data
):
    fields = [("thoughts", thoughts), ("notes", notes), ("commands", commands)]
    text = json.dumps(dict(fields[at] for at in order), ensure_ascii=ascii_only, indent=indent)
    answer = round_tripped(read_reply(text))
    assert (answer.thoughts, answer.notes, list(answer.commands)) == (thoughts, notes, commands)
    cut = read_reply(text[: data.draw(st.integers(0, len(text) - 1))])
    assert list(cut.commands) == commands[: len(cut.commands)]


@pytest.mark.parametrize("opening", ["", '{"thoughts":"'])
@pytest.mark.parametrize(
    "piece", ["{", "[", '{"a":', '"', '{"a":"', " ", "{/*", "[//\n", "<think>", "</think>", "\\"]
)
def test_long_repetitions_are_read_in_one_pass(opening, piece):
    """At this length a quadratic reader would run into the suite's time limit."""
    answer = round_tripped(read_reply(opening + piece * (100_000 // len(piece)) + "."))
    assert answer.error


def test_deep_nesting_inside_a_command_is_not_kept():
    answer = round_tripped(
        read_reply('{"commands":[{"type":"stop","units":' + "[" * 5000 + "]" * 5000 + "}]}")
    )
    assert (answer.commands, answer.error) == ((), "unreadable")
