"""Servers that refuse a reply format or break on it, and those that are simply down."""

from pathlib import Path

import pytest

from decision_ra.errors import Suspended
from decision_ra.records.log import JournalEntry
from tests.players.table import Table
from tests.players.test_requests import formats
from tests.support.chat_server import FAULTS, OPENING, Raw, error

SCHEMA, JSON = "json_schema", "json_object"
UNPARSED = Raw({"error": {"message": "Output does not match the expected peg-native format"}}, 500)


@pytest.mark.parametrize("fault", [UNPARSED, FAULTS["500"]])
def test_a_500_for_every_format_leads_to_a_plain_request(serve, fault):
    server = serve(lambda request: fault if "response_format" in request.body else OPENING)
    assert Table().play(6).error is None
    again = [SCHEMA, JSON, None]
    assert formats(server) == [SCHEMA] * 2 + again + again + [None] * 3 + again


@pytest.mark.parametrize("length", range(1, 7))
def test_an_outage_of_500s_is_waited_out_and_the_schema_returns(serve, length):
    server = serve(faults=["500"] * length)
    assert Table().play(2).error is None
    assert formats(server)[length + 1 :] == [SCHEMA]


def test_an_outage_never_drops_a_format_that_has_worked(serve):
    server = serve(faults=[None, *["500"] * 5])
    Table().play(2)
    assert formats(server) == [SCHEMA] * 7


def test_a_format_that_has_worked_is_dropped_for_one_turn_if_its_output_is_blamed(serve):
    server = serve(faults=[None, *[UNPARSED] * 3])
    Table().play(3)
    assert formats(server) == [SCHEMA] * 4 + [JSON, SCHEMA]


def test_a_refusal_of_json_mode_during_an_outage_does_not_cost_the_schema(serve):
    server = serve(
        faults=[*["500"] * 3, error(400, "'response_format.type' must be 'json_schema' or 'text'")]
    )
    Table().play(2)
    assert formats(server)[3:] == [JSON, None, SCHEMA]


def test_500s_that_do_not_end_are_an_outage(serve):
    serve(FAULTS["500"])
    with pytest.raises(Suspended) as suspension:
        Table(outage_limit=0.2).play()
    assert suspension.value.cause == "outage"


def test_a_resume_does_not_keep_the_fallback_of_an_outage(serve):
    server, table = serve(faults=["500"] * 3), Table()
    table.play()
    entries = (JournalEntry(turn=1, slot="a", call=call) for call in table.ledger.calls)
    Path("journal.jsonl").write_text("".join(f"{entry.model_dump_json()}\n" for entry in entries))
    Table().play()
    assert formats(server)[3:] == [JSON, SCHEMA]


def test_the_users_own_format_is_never_dropped(serve):
    server = serve(faults=[UNPARSED] * 4)
    table = Table(extra_body={"response_format": {"type": JSON}})
    table.play()
    assert formats(server) == [JSON] * 5 and not table.told("Now asking")
