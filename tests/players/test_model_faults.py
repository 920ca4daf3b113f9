import asyncio
import json

import pytest

from decision_ra.players.protocol import Turn
from decision_ra.records.log import Call
from tests.players.table import BRIEFING, Table
from tests.support.chat_server import FAULTS, OPENING, Raw, completion, error

FAULT_KINDS = [
    (FAULTS["prose"], "unreadable"),
    (completion("\n\n"), "unreadable"),
    (completion('{"commands":[{"type":"dep'), "unreadable"),
    (completion("Hm.", finish_reason=None), "unreadable"),
    (error(400, error_type="max_tokens_exceeded"), "truncated"),
    (completion(OPENING + " " * 1_000_000), "unreadable"),
    (FAULTS["flood"], "unreadable"),
    (FAULTS["length"], "truncated"),
    (completion(f"I could play {OPENING} yet the", finish_reason="length"), "truncated"),
    (FAULTS["refusal"], "refused"),
    (completion(OPENING, finish_reason="refusal"), "refused"),
]
SHORT_DEADLINE = 0.3


@pytest.mark.parametrize(("reply", "kind"), FAULT_KINDS)
def test_a_models_fault_gets_one_corrective_request_and_then_passes_the_turn(serve, reply, kind):
    serve(reply)
    table = Table()
    answer = table.play()
    assert (answer.error, answer.commands) == (kind, ())
    assert [(call.purpose, call.error) for call in table.ledger.calls] == [
        ("decide", kind),
        ("correct", kind),
    ]
    assert all(call.usage.estimated_cost_usd > 0 for call in table.ledger.calls)


def test_the_corrective_request_shows_the_mistake_and_saves_the_turn(serve):
    server = serve(faults=["prose"])
    answer = Table().play()
    assert (answer.error, answer.reply) == (None, OPENING)
    briefing, mistake, correction = (
        message["content"] for message in server.requests[1].body["messages"][1:]
    )
    assert (briefing, mistake) == (BRIEFING, "I will deploy my MCV.")
    assert "could not be read" in correction


def test_whole_commands_of_a_cut_reply_run_and_the_cut_is_counted(serve):
    serve(completion(OPENING[: OPENING.index("powr")], finish_reason="length"))
    table = Table()
    answer = table.play()
    assert (answer.error, [command["type"] for command in answer.commands]) == (None, ["deploy"])
    assert table.ledger.errors == ["truncated"]


def test_a_time_out_is_retried_once_and_whitespace_cannot_hold_it_off(serve):
    serve(faults=["trickle", "stall"])
    table = Table()
    answer = table.play(deadline=SHORT_DEADLINE)
    assert answer.error == "timeout"
    timeouts = [call for call in table.ledger.calls if call.error == "timeout"]
    assert len(timeouts) == 2
    assert all(call.usage.cost_usd is None and call.usage.estimated_cost_usd > 0 for call in timeouts)
    assert table.told("Retrying once")


def test_one_time_out_does_not_cost_the_turn(serve):
    serve()
    assert Table().play(calls=[Call(error="timeout")]).error is None


@pytest.mark.parametrize("last", [OPENING, FAULTS["length"]])
def test_a_resume_from_any_call_pays_only_for_the_rest(serve, last):
    script = ["429", "cold_start", "prose", "error_in_choice"]
    server, unbroken = serve(last, faults=script), Table()
    expected = unbroken.play()
    calls = unbroken.ledger.calls
    bodies = [request.body for request in server.requests]
    for had in range(1, len(calls) + 1):
        server.faults.extend(script[had:])
        server.requests.clear()
        answer = Table().play(calls=[*calls[:had], Call(error="abandoned")])
        assert [request.body for request in server.requests] == bodies[had:]
        assert answer.model_dump(exclude={"latency_s"}) == expected.model_dump(exclude={"latency_s"})
    assert answer == expected


def test_a_cancelled_request_is_recorded_with_an_estimated_cost(serve):
    server, table = serve(faults=["stall"]), Table()

    async def interrupt():
        async with table.seated() as driver:
            turn = Turn.model_construct(briefing=BRIEFING, deadline_s=60)
            task = asyncio.create_task(driver.decide(turn, table.ledger))
            while not server.requests:
                await asyncio.sleep(0.01)
            await asyncio.sleep(0.01)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task

    asyncio.run(interrupt())
    (call,) = table.ledger.calls
    assert (call.error, call.usage.cost_usd) == ("abandoned", None)
    assert call.usage.estimated_cost_usd > 0


def tool(name, arguments):
    return {"type": "function", "function": {"name": name, "arguments": arguments}}


@pytest.mark.parametrize(
    "reply",
    [
        completion([{"type": "text", "text": OPENING[:9]}, {"type": "image"}, 7, {"text": OPENING[9:]}]),
        completion([OPENING, {"type": "thinking", "thinking": '{"commands":[{"type":"surrender"}]}'}]),
        completion(json.loads(OPENING)),
        completion(None, reasoning_content=OPENING),
        completion("\n\n", reasoning=f"```json\n{OPENING}\n```"),
        completion(finish_reason="all_done"),
        completion(None, tool_calls=[tool("reply", OPENING)]),
        completion("Here.", tool_calls=[tool("reply", json.loads(OPENING))]),
        completion(None, tool_calls=[tool("deploy", '{"units":"mcv"}'), tool("build", {"item": "powr"})]),
        completion(reasoning="\ud800", usage={"cost": float("nan"), "prompt_tokens": "many"}, provider={}),
        Raw(": OPENROUTER PROCESSING\n\n  " + json.dumps(completion().body)),
        Raw(json.dumps(completion(usage={"prompt_tokens": "N"}).body).replace('"N"', "9" * 5000)),
    ],
)
def test_odd_shapes_of_a_completion_are_read(serve, reply):
    serve(reply)
    table = Table()
    assert list(table.play().commands) == json.loads(OPENING)["commands"]
    assert table.ledger.errors == [None]


def test_thinking_that_is_a_list_of_parts_is_logged(serve):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": word} for word in ("Let ", "me")]}
    serve(completion([thinking, {"type": "text", "text": OPENING}]))
    answer = Table().play()
    assert (answer.reasoning, answer.reply) == ("Let me", OPENING)
