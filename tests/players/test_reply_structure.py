"""Prose never changes a reply's commands, and reasoning and later turns never give any."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.players.reply import read_reply

COMMANDS = ({"type": "deploy", "units": "mcv"}, {"type": "build", "item": "powr"})
REPLY = json.dumps({"thoughts": "t", "commands": COMMANDS})
OTHER = '{"commands":[{"type":"sell","target":2}]}'

# Each is the end of a turn, then the start of the user's turn and of the model's next one.
TEMPLATES = {
    "ChatML": ("<|im_end|>", "\n<|im_start|>user\n", "<|im_start|>assistant\n"),
    "Llama 3": (
        "<|eot_id|>",
        "<|start_header_id|>user<|end_header_id|>",
        "<|start_header_id|>assistant<|end_header_id|>",
    ),
    "Gemma": ("<end_of_turn>", "\n<start_of_turn>user\n", "<start_of_turn>model\n"),
    "Mistral": ("</s>", "[INST]", "[/INST]"),
    "Phi": ("<|end|>", "\n<|user|>\n", "<|assistant|>\n"),
    "DeepSeek": ("<\uff5cend▁of▁sentence\uff5c>", "<\uff5cUser\uff5c>", "<\uff5cAssistant\uff5c>"),
    "GLM": ("<|user|>", "<|user|>", "<|assistant|>"),
    "Harmony": ("<|return|>", "<|start|>user<|message|>", "<|start|>assistant<|channel|>final<|message|>"),
}
REASONING = [
    ("<think>", "</think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>commentary<|message|>"),
    ("", "</think>"),
]
WORDS = [
    "but no",
    "Wait,",
    "Final:",
    "maybe",
    "next turn",
    "scratch that",
    "surrender",
    "```",
    "\n",
    '"',
    "'",
]
WORDS += ["[1]", "(4, 5)", "{x: 3}", "{north}", "}", "]"]
PROSE = st.lists(st.sampled_from(WORDS) | st.text(st.characters(exclude_characters="{[<"), max_size=8)).map(
    " ".join
)
FORMS = [REPLY, json.dumps(COMMANDS), "\n".join(map(json.dumps, COMMANDS)), repr({"commands": COMMANDS})]
DRAFTS = st.lists(
    st.sampled_from([OTHER, " hm ", "\n", '"', "```", "<draft>a</draft>"])
    | st.integers(1, len(OTHER)).map(lambda length: OTHER[:length]),
    max_size=4,
).map("".join)


@settings(max_examples=50)
@given(PROSE, st.sampled_from(FORMS), PROSE)
def test_prose_never_changes_the_commands(before, reply, after):
    answer = read_reply(before + reply + after)
    assert (answer.commands, answer.error) == (COMMANDS, None)


@settings(max_examples=60)
@given(st.sampled_from(REASONING), DRAFTS, st.sampled_from([REPLY, "", "I will wait."]))
def test_commands_in_reasoning_never_run(tags, drafts, reply):
    begins, ends = tags
    assert read_reply(begins + drafts + ends + reply).commands == (COMMANDS if reply == REPLY else ())
    assert not begins or read_reply(begins + drafts).commands == ()


@settings(max_examples=80)
@given(
    st.sampled_from(["", "<think>", "<think>hm</think>"]),
    st.integers(0, len(REPLY)),
    st.sampled_from(list(TEMPLATES.values())),
    st.sampled_from(REASONING),
    DRAFTS,
)
def test_commands_of_a_later_turn_never_run(lead, length, template, tags, drafts):
    end, user, model = template
    later = f"{end}{user}TURN 2{end}{model}{tags[0]}{drafts}{tags[1]}{OTHER}"
    commands = read_reply(lead + REPLY[:length] + later).commands
    assert commands == COMMANDS[: len(commands)]


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_turn_ends_at_its_token_but_not_at_a_mention_of_it(name):
    end, user, model = TEMPLATES[name]
    for text in (
        f"{REPLY}{end}{OTHER}",
        f"{model}{REPLY}{user}TURN 2{model}<think>hm</think>{OTHER}",
        f"{REPLY[:-2]}{end}{OTHER}",
        json.dumps({"thoughts": end + user + model, "commands": COMMANDS}, ensure_ascii=False),
        *(f"{begins}I end with {end}, not {OTHER}{ends}{REPLY}" for begins, ends in REASONING),
    ):
        assert read_reply(text).commands == COMMANDS, text
    assert read_reply(f"I will wait.{end}{OTHER}").commands == ()


def test_a_command_given_as_json_text_is_read():
    assert read_reply(json.dumps({"commands": [json.dumps(COMMANDS[0]), COMMANDS[1]]})).commands == COMMANDS


@pytest.mark.parametrize(
    "text",
    [
        "deploy the mcv",
        '{"type": "move", "units": "army", "x": 4',
        '{"type": "stop"}, {"type": "surrender"}',
        '{"type": "stop", "type": "surrender"}',
        '{"type": "surrender"} would be a mistake',
        OTHER,
    ],
)
def test_text_that_is_not_one_whole_command_is_left_to_be_refused(text):
    assert read_reply(json.dumps({"commands": [text, COMMANDS[1]]})).commands == (text, COMMANDS[1])
