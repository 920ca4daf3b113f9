import json
from itertools import permutations

import pytest

from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_COMMANDS_READ, MAX_REPLY_LENGTH
from decision_ra.system.secrets import keep_secret
from tests.players.table import KEY, round_tripped

DEPLOY = {"type": "deploy", "units": "mcv"}
ONE = json.dumps(DEPLOY)
FINAL = f'{{"thoughts":"t","commands":[{ONE}]}}'
DRAFT = '{"commands":[{"type":"surrender"}]}'

WRAPPED = [
    f"```json\n{FINAL}\n```",
    f"```\n{FINAL}\n```",
    f"```JSON\r\n{FINAL}\r\n```\r\n",
    f"~~~json\n{FINAL}\n~~~",
    f"```json\n{FINAL}",
    f"`{FINAL}`",
    f"\ufeff{FINAL}",
    f"<answer>{FINAL}</answer>",
    f"{FINAL}<|im_end|>",
    f"{FINAL}}}",
    f"{{{FINAL}}}",
    f"My orders: {FINAL} Good luck!",
    f"I'll hold {{north}} at [60, 20], and {{x: 3}} too. {FINAL} See [1] and {{this}} :-[ ok",
    f'An odd " quote and an open {{ brace. {FINAL}',
    f"Final: {FINAL} That is my final answer.",
    f"Maybe this: {FINAL}",
    f"{FINAL} Wait for the yard, but no rush. The queue is [] for now.",
    f"{FINAL} I sent {ONE} to get a yard.",
    f'{FINAL} {{"confidence": 0.9}}',
    f"{FINAL}\n{FINAL}",
    f"{FINAL}\nWhile we wait, the power plant goes up. Actually, no: it is final.",
    f"Enemies seen: []\n- [ ] scout\n{FINAL}\nQueue: []",
    f"<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary<|message|>{FINAL}",
    f"<|channel|>commentary<|message|>{FINAL}<|end|><|start|>assistant<|channel|>final<|message|>Done.",
    f"<|channel|>final<|message|>{FINAL}<|end|><|start|>assistant<|channel|>final<|message|>{DRAFT}",
    f"[{FINAL}]",
    f'{{"response": {FINAL}}}',
    f'<tool_call>{{"name": "reply", "arguments": {FINAL}}}</tool_call>',
    json.dumps(FINAL),
    json.dumps({"commands": f"[{ONE}]"}),
]
DRAFTS = [
    *(
        f"{begins}maybe {DRAFT}{ends}{FINAL}"
        for begins, ends in [
            ("<think>", "</think>"),
            ("<THINKING>", "</THINKING>"),
            ("<reasoning>", "</reasoning>\n\n"),
            ("<seed:think>", "</seed:think>"),
            ("[THINK]", "[/THINK]"),
            ("◁think▷", "◁/think▷"),
            ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
            ("", "</think>"),
        ]
    ),
    f"<think>{DRAFT}</think>Hm.<think>{DRAFT}</think>{FINAL}",
    f"{FINAL}<think>{DRAFT}</think>",
    f'<think>{{"commands":[{{"type":"surr</think>{FINAL}',
    f'{{"commands":[{{"type":"surr</think>{FINAL}',
    f'{{"thoughts":"hm</think>{FINAL}',
    f'The form is {{"commands": [...]}}, so: {FINAL}',
    f'{{"draft": {DRAFT}, "final": {FINAL}}}',
    json.dumps({"commands": [DEPLOY], "thoughts": f"not {DRAFT}"}),
    f'{{"thoughts":"not {DRAFT}, no","commands":[{ONE}]}}',
    f'{{"commands":[{ONE}],"thoughts":"not {{"thoughts":"x","commands":[{{"type":"surrender"}}]}}"}}',
]
LOOSE_JSON = [
    '{"commands":[{"type":"deploy","units":"mcv",},],}',
    "{'thoughts':None,'ok':True,'commands':[{'type':'deploy','units':'mcv'}]}",
    "{'commands':({'type':'deploy','units':'mcv'},)}",
    '{thoughts: "t", commands: [{type: "deploy", units: mcv}]}',
    '{\n// plan\n"commands":[ /* one */ {"type":"deploy", # first\n"units":"mcv"}]}',
    "{\u201ccommands\u201d:[{\u201ctype\u201d:\u201cdeploy\u201d,\u201cunits\u201d:\u201cmcv\u201d}]}",
    '{"thoughts":"t"\n"commands":[{"type":"deploy" "units":"mcv"}]}',
    '{"Commands":[{"Type":" Deploy "," UNITS ":"mcv"}]}',
    f'{{"commands":[{ONE}}}',
    f'{{"commands":[{ONE}]',
    f'```json\n{{"commands":[{ONE}\n```',
    f'{{"commands":{ONE}}}',
    f'{{"orders":[{ONE}]}}',
    f"[{ONE}]",
    f"Here:\n```json\n[\n  {ONE}\n]\n```",
    ONE,
    f"**Thoughts:** none\n**Commands:** [{ONE}]",
]


@pytest.mark.parametrize("text", WRAPPED + DRAFTS + LOOSE_JSON)
def test_the_final_orders_are_read(text):
    answer = read_reply(text)
    assert (answer.commands, answer.error, answer.reply) == ((DEPLOY,), None, text)


@pytest.mark.parametrize(
    "thoughts",
    [
        "use ```e1```",
        'the "rush", again',
        'he said "go", "now" and left',
        'it ends in a "quote"',
        'a 5" gun',
        "scout\nthen\tbuild",
        "C:\\games \\d",
        "a } and a ] and a {",
        "<think> is a tag",
        "so is </think> this",
        "http://x // y # z",
        "trailing, ]",
        "None True",
    ],
)
@pytest.mark.parametrize(
    "form", ['{"thoughts":"%s","commands":[%s]}', '{"thoughts": "%s" ,\n "commands": [%s,]}']
)
def test_unescaped_prose_is_kept_as_written(form, thoughts):
    answer = read_reply(form % (thoughts, ONE))
    assert (answer.commands, answer.thoughts) == ((DEPLOY,), thoughts)


def test_an_apostrophe_does_not_end_a_python_string():
    answer = read_reply("{'thoughts':'it's the enemy's', 'notes':'don\\'t', 'commands':[]}")
    assert (answer.thoughts, answer.notes, answer.error) == ("it's the enemy's", "don't", None)


@pytest.mark.parametrize(
    "text",
    [
        '{"thoughts":"wait","commands":[]}',
        '{"commands":null}',
        "[]",
        "```json\n[]\n```",
        '{"thoughts":"wait"}',
        "**Commands:** [] for now",
    ],
)
def test_a_pass_is_no_fault(text):
    answer = read_reply(text)
    assert (answer.commands, answer.error) == ((), None)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n\n\n",
        "I will deploy my MCV and then build power.",
        "{}",
        "null",
        "[1, 2]",
        '{"commands":"deploy the mcv"}',
        '{"thoughts":"t","moves":[{"type":"surrender"}]}',
        '{"type":"object","properties":{"commands":{"type":"array"}}}',
        '{"commands":[{"type":"surrender"}, ...]}',
        '{"commands":[{"type":"move","units":"army","x":40+5,"y":9}]}',
        '{"commands":[{"type":"train","item":"e1","count":1,000}]}',
        f"<think>{DRAFT}</think>",
        f"<think>{DRAFT}</think>I will wait.",
        f"{DRAFT}</think>",
        f"{DRAFT}</think>I will wait.",
        f"<think>{DRAFT}",
        f"<think><draft>a</draft>{FINAL}",
        f'{{"commands":[{{"ty<|im_end|><|im_start|>assistant <think>"```</think>{FINAL}',
        f"<|channel|>analysis<|message|></think>{FINAL}",
        f'{{"commands":[{ONE}],"notes":"a</think>I will wait.',
        f"{FINAL} <|im_end|> </think>I will wait.",
        json.dumps({"commands": '[{"type":"stop","type":"deploy"}]'}),
        f"I could play {DRAFT} but no.",
        f"{DRAFT}\nWait, that loses the game.",
        f"{DRAFT} Final: {{commands = oops}}",
        f'{DRAFT} Better: {{"commands":[{{"type" "deploy"}}]}}',
        f'{DRAFT} Better: {{"thoughts":"wait"}}',
        f'{{"commands":[{{"type":"surrender"}}\n{FINAL}',
        f'{{"thoughts":"I could play {DRAFT} but',
        f'{{"analysis":"I could play {DRAFT} but',
        f'{{"draft":{DRAFT},"final":{{"comm',
        f"{DRAFT} That is bad, so I choose {ONE}",
        'Maybe {"commands":[{"type" "stop"}, {"type":"surrender"}]}',
        f'Either {{"type":"surrender"}} or {ONE}',
    ],
)
def test_nothing_runs_when_no_orders_are_surely_final(text):
    answer = read_reply(text)
    assert answer.commands == ()
    assert answer.error in ("unreadable", "truncated")
    assert answer.error_detail


TWO_SETS = [
    f'{FINAL}\nThen I will send {{"type":"surrender"}} if I must.',
    f"{FINAL}\nNext turn I might send {DRAFT}",
    f"I could play {DRAFT} but no. Final:\n{FINAL}",
    f"```json\n{DRAFT}\n```\nThat loses. Better:\n```json\n{FINAL}\n```",
    f"{DRAFT}\n{FINAL}",
    f"I could play {DRAFT} but no. Final: [{ONE}]",
    f"{DRAFT} Scratch that. {ONE}",
    f"{DRAFT} That is bad, so I choose [{ONE}]",
    f'I could send {{"type":"surrender"}} but I prefer {ONE}',
    *(f"I could play {DRAFT} but no. Final: {final}" for final in ('{"commands":[]}', "[]")),
    f"{FINAL}\nI rejected {DRAFT} because the game has only begun.",
    f'{FINAL}\n\nTURN 2 | tick 201\n\n{{"commands":[{{"type":"build","item":"proc"}}]}}',
    f'{{"commands":[{ONE},{{"type":"sell","target":2}}]}} No, only {ONE}',
    f"{FINAL}\nBetter:\n```json\n[]\n```",
    f'{{"commands":[],"actions":[{ONE}]}}',
    f"<|channel|>commentary<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>{FINAL}",
]


@pytest.mark.parametrize("text", TWO_SETS)
def test_two_sets_that_differ_run_nothing(text):
    answer = read_reply(text)
    assert (answer.commands, answer.error) == ((), "unreadable")
    assert "two different sets" in answer.error_detail


def test_an_unfinished_second_set_runs_nothing():
    for length in range(1, len(FINAL)):
        answer = read_reply(f"{FINAL}\n{FINAL[:length]}")
        assert answer.commands == ()
        assert "does not finish" in answer.error_detail


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ('{"commands":[{"type":"deploy","units":"mcv","type":"build","item":"powr"}]}', "type"),
        (f'{{"commands":[{ONE}],"Commands":[]}}', "commands"),
        (f'{{"commands":[{ONE}],"notes":{{"a":[{{"x":1,"\\u0058":1}}]}}}}', "x"),
        (f'{ONE}\n{{"type":"stop","units":1,"units":2}}', "units"),
        (f'{FINAL} {{"notes":"a","notes":"b"}}', "notes"),
        (json.dumps({"response": '{"commands":[],"commands":[]}'}), "commands"),
    ],
)
def test_a_repeated_key_runs_nothing_and_is_named(text, key):
    answer = read_reply(text)
    assert (answer.commands, answer.error) == ((), "unreadable")
    assert f'"{key}" is given twice' in answer.error_detail


@pytest.mark.parametrize("form", ["%s\n%s", "Orders: %s and to remember: %s"])
@pytest.mark.parametrize("orders", [FINAL, ONE])
def test_separate_notes_join_the_orders(form, orders):
    for parts in permutations([orders, '{"notes":"proc next","confidence":0.9}']):
        answer = read_reply(form % parts)
        assert (answer.commands, answer.notes) == ((DEPLOY,), "proc next")


@pytest.mark.parametrize(
    "form",
    [
        "%s\n",
        "```json\n%s\n```",
        "<think>It is lost.</think>\n%s",
        "It is lost.</think><answer>%s</answer>",
        '%s {"notes":"lost"}',
        "<|im_start|>assistant\n%s<|im_end|>Thank you.",
        "<|channel|>analysis<|message|>Lost.<|end|><|start|>assistant<|channel|>final<|message|>%s<|return|>",
        "<|channel|>commentary to=functions.reply <|constrain|>json<|message|>%s<|call|>",
    ],
)
def test_a_surrender_counts_without_prose(form):
    assert read_reply(form % DRAFT).commands == ({"type": "surrender"},)


@pytest.mark.parametrize("form", ["Never %s", "%s は送らない", "❌ %s", "Not this:<think>hm</think>%s"])
@pytest.mark.parametrize("surrender", ['{"type":"surrender"}', '{"_Type":"Sur-render!"}'])
def test_a_surrender_amid_prose_runs_nothing_and_the_player_is_told(form, surrender):
    answer = read_reply(form % f"[{ONE},{surrender}]")
    assert (answer.commands, answer.error) == ((), "unreadable")
    assert "`surrender` counts only" in answer.error_detail


def test_commands_on_lines_of_their_own_are_one_list():
    build = {"type": "build", "item": "powr"}
    assert read_reply(f'1. {ONE}\n2. {json.dumps(build)}\n3. {{"type":"sell","id":1').commands == (
        DEPLOY,
        build,
    )


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("lead", ["", "```json\n", f"<think>{DRAFT}</think>", "My orders:\n"])
def test_a_reply_cut_anywhere_runs_just_the_commands_that_were_finished(lead, indent):
    commands = [
        DEPLOY,
        {"type": "move", "units": [12, 345], "y": 9, "x": 45},
        {"type": "group", "units": "army", "name": "a}b"},
    ]
    text = json.dumps({"thoughts": f"not {DRAFT}", "commands": commands, "notes": "all of it"}, indent=indent)
    start = text.rindex('"commands"')
    closings = [at for at in range(start, len(text)) if text[at] == "}" and text[at - 1] != "a"][:3]
    for length in range(len(text)):
        answer = read_reply(lead + text[:length])
        finished = commands[: sum(closing < length for closing in closings)]
        assert list(answer.commands) == finished, text[:length]
        assert (answer.error is None) == bool(finished)
        assert answer.notes in (None, "all of it")
        assert answer.error_detail


@pytest.mark.parametrize("lead", ["I could play ", "Let me see what happens with "])
def test_a_draft_does_not_run_when_the_token_limit_came_before_the_final(lead):
    rest = f" and then again the enemy is weak. Here:\n{FINAL}"
    for length in range(len(" a"), len(rest) - len("]}")):
        answer = read_reply(lead + DRAFT + rest[:length], cut_off=True)
        assert (answer.commands, answer.error) == ((), "truncated")


def test_chatter_cut_off_after_the_orders_does_not_cost_them():
    assert read_reply(f"{FINAL}\nThis plan is good bec", cut_off=True).commands == (DEPLOY,)


def test_values_reach_the_commander_as_written():
    command = {"type": "train", "item": "E1", "count": "3", "x": -1.5, "units": [7, "army"], "queued": True}
    assert read_reply(json.dumps({"commands": [command, "stop", 4]})).commands == (command, "stop", 4)


def test_thinking_is_kept_as_reasoning_and_notes_may_be_any_value():
    answer = read_reply('<think>deep</think>{"thoughts":["a","b"],"notes":{"x":1},"commands":[]}')
    assert (answer.reasoning, answer.thoughts, answer.notes) == ("deep", "a\nb", '{"x":1}')
    assert read_reply(FINAL).notes is None
    assert read_reply('{"notes":"","commands":[]}').notes == ""


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999", "9" * 5000, str(2**64)])
def test_a_number_that_json_cannot_hold_becomes_text(number):
    answer = round_tripped(read_reply(f'{{"commands":[{{"type":"move","x":{number}}},{ONE}]}}'))
    assert isinstance(answer.commands[0]["x"], str)
    assert answer.commands[1] == DEPLOY


def test_surrogates_are_paired_or_replaced():
    answer = round_tripped(
        read_reply('{"thoughts":"\\ud83d\\ude00 \\ud800 \udc00","commands":[{"\\udfff":1}]}')
    )
    assert answer.thoughts == "😀 \ufffd ?"


def test_a_key_is_hidden_however_it_is_escaped():
    keep_secret(KEY)
    escaped = "\\u0073" + KEY[1:]
    answer = read_reply(f'{{"thoughts":"{KEY}","notes":"{escaped}","commands":[{{"{escaped}":"{KEY}"}}]}}')
    assert KEY not in answer.model_dump_json()
    assert answer.notes == "[key]"


def test_large_replies_are_played_and_logged_in_part():
    huge = {"type": "stop", "units": list(range(5000))}
    answer = read_reply(json.dumps({"thoughts": "x" * 900_000, "commands": [huge] + [DEPLOY] * 300}))
    assert len(answer.commands) == MAX_COMMANDS_READ
    assert isinstance(answer.commands[0], str)
    assert "200 of 301" in answer.error_detail
    assert len(answer.model_dump_json()) < 200_000


def test_a_reply_past_the_limit_is_not_read():
    answer = read_reply(FINAL + " " * MAX_REPLY_LENGTH)
    assert (answer.commands, answer.error) == ((), "unreadable")
