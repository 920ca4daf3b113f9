"""A model player with no game around it."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

import orjson

from decision_ra.players.model.driver import ModelDriver
from decision_ra.players.protocol import Context, Intro, Turn
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records.config import Limits, ModelSettings
from decision_ra.records.folder import GameFolder

KEY = "sk-or-v1-0123456789abcdef0123456789abcdef"
SYSTEM_PROMPT = "You command an army. Answer in JSON. " * 40
BRIEFING = "Turn 1. You have an MCV."


def round_tripped(record):
    """The record as a resume reads it, which must be the record as it was written."""
    line = record.model_dump_json()
    assert type(record).model_validate_json(line) == record
    assert orjson.loads(orjson.dumps(record.model_dump())) == orjson.loads(line)
    again = type(record).model_validate(orjson.loads(line))
    assert again == record
    return again


class MemoryLedger:
    def __init__(self, calls=()):
        self.calls = list(calls)

    async def begin(self, pending):
        self.pending = round_tripped(pending)

    def record(self, call):
        self.calls.append(round_tripped(call))

    @property
    def errors(self):
        return [call.error for call in self.calls]


class Table:
    def __init__(self, spec="openrouter:test/model", *, outage_limit=60, call_limit=None, **settings):
        self.config = parse_spec(spec, load_roster(None)).model_copy(
            update={"settings": ModelSettings(**settings)}
        )
        self.notices = []
        self.ledger = MemoryLedger()
        limits = Limits(outage_limit=outage_limit)
        self.context = Context(
            "a", limits, GameFolder(Path.cwd()), self.notices.append, call_limit=call_limit
        )

    @asynccontextmanager
    async def seated(self):
        driver = ModelDriver(self.config, self.context)
        try:
            await driver.check()
            await driver.start(Intro.model_construct(game_id="g", slot="a", system_prompt=SYSTEM_PROMPT))
            yield driver
        finally:
            await driver.close(None)

    async def turns(self, count=1, deadline=60, calls=()):
        """Returns the last answer; `ledger` holds the last turn's calls."""
        answer = None
        async with self.seated() as driver:
            for number in range(1, count + 1):
                self.ledger = MemoryLedger(calls)
                turn = Turn.model_construct(turn=number, tick=1, briefing=BRIEFING, deadline_s=deadline)
                answer = round_tripped(await driver.decide(turn, self.ledger))
        return answer

    def play(self, *args, **options):
        return asyncio.run(self.turns(*args, **options))

    def check(self):
        self.play(0)

    def told(self, words):
        return [notice for notice in self.notices if words in notice.text]
