"""Plays a side by asking a model. A provider's failure never costs the model a turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from decision_ra.game.base import turn_count
from decision_ra.players.model.caller import TIMEOUTS_PER_REQUEST, ModelCaller
from decision_ra.players.model.catalog import conversation_limit
from decision_ra.players.model.completion import is_cut_off
from decision_ra.players.model.conversation import Conversation
from decision_ra.players.model.request import Request, prompt_text
from decision_ra.players.protocol import Context, Driver, Intro, Ledger, Turn
from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, storable
from decision_ra.records.config import PlayerConfig
from decision_ra.records.log import Answer, Call, calls_by_turn


@dataclass(frozen=True)
class NextRequest:
    """The turn needs another request, which asks for a correction if there is a `mistake`."""

    mistake: Answer | None = None


class ModelDriver(Driver):
    def __init__(self, config: PlayerConfig, context: Context) -> None:
        self._config, self._context = config, context
        self._caller = ModelCaller(config, context)
        self._has_warned = False

    async def check(self) -> None:
        context = self._context
        await self._caller.check(context.turns or range(1, turn_count(context.limits.max_ticks) + 1))

    async def start(self, intro: Intro) -> None:
        folder, slot = self._context.folder, self._context.slot
        self._limit = conversation_limit(self._config, self._caller.info)
        self._conversation = Conversation(intro.system_prompt, self._limit, self._context)
        rows = {row.turn: row for row in folder.read_decisions() if row.slot == slot}
        turns = calls_by_turn((each for each in folder.read_journal() if each.slot == slot), ())
        self._caller.start(intro, [call for calls in turns.values() for call in calls])
        # So that a count of tokens is not doubted, or trusted, for want of one to compare it with.
        for (turn, _), calls in turns.items():
            if turn in rows and calls[-1].purpose == "decide" and not calls[-1].error:
                sent = self._conversation.earlier[:-1] if turn == max(rows) else []
                if sent or not self._limit:
                    plain = f"{intro.system_prompt}\n{rows[turn].briefing}"
                    self._caller.truncation.remember(calls[-1], prompt_text(sent) or plain)

    async def decide(self, turn: Turn, ledger: Ledger) -> Answer:
        caller, conversation = self._caller, self._conversation
        if all(call.error == "provider" for call in ledger.calls):
            caller.requests.without -= {"history"} if conversation.earlier else {"history", "reasoning"}
        while isinstance(step := next_step(ledger.calls), NextRequest):
            if ledger.calls and ledger.calls[-1].error == "timeout":
                caller.notify(f"no answer within {turn.deadline_s:g} s. Retrying once.")
            if step.mistake:  # The turn's first request may have been made before a resume.
                first = caller.requests.messages(self._request(turn, None))
                caller.truncation.remember(answered(ledger.calls)[0], prompt_text(first))
            await caller.ask(self._request(turn, step.mistake), turn.deadline_s, ledger)
        last, is_first_turn = _counted(ledger.calls)[-1], not conversation.earlier
        mistake = _answer(answered(ledger.calls)[0]) if last.purpose == "correct" else None
        chats = conversation.end_turn(caller.requests.messages(self._request(turn, mistake)), last)
        if self._limit and is_first_turn and not conversation.earlier and not self._has_warned:
            self._has_warned = True
            caller.warn(
                f"a conversation of {chats[0].limit:,} tokens has no room for a second turn, so the model "
                "has only its notes. Raise memory_tokens or the server's context length, or lower max_tokens."
            )
        return step.model_copy(update={"chats": chats})

    async def close(self, reason: str | None) -> None:
        await self._caller.close()

    def _request(self, turn: Turn, mistake: Answer | None) -> Request:
        compose = partial(self._conversation.messages, turn.briefing, mistake)
        return Request(compose, "correct" if mistake else "decide", keeps_reasoning=bool(self._limit))


def _counted(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.error not in ("provider", "abandoned")]


def answered(calls: Sequence[Call]) -> list[Call]:
    return [call for call in _counted(calls) if call.error != "timeout"]


def next_step(calls: Sequence[Call]) -> Answer | NextRequest:
    """This depends only on the turn's calls, so that a resumed game continues where it stopped."""
    counted, replies = _counted(calls), answered(calls)
    answer = _answer(replies[-1]) if replies else None
    if answer is None or (answer.error and len(replies) == 1):
        latest = counted[-TIMEOUTS_PER_REQUEST:]
        if [call.error for call in latest].count("timeout") < TIMEOUTS_PER_REQUEST:
            return NextRequest(answer)
        answer = (answer or Answer()).model_copy(
            update={"error": "timeout", "error_detail": latest[-1].detail}
        )
    return answer.model_copy(update={"latency_s": round(sum(call.latency_s for call in counted), 3)})


def _answer(call: Call) -> Answer:
    if call.error in (None, "truncated"):
        answer = read_reply(call.content, cut_off=is_cut_off(call))
    else:
        reply = storable(call.content, MAX_LOGGED_LENGTH)
        answer = Answer(reply=reply, error=call.error, error_detail=call.detail)
    reasoning = call.reasoning or answer.reasoning
    return answer.model_copy(update={"reasoning": reasoning, "model": call.model, "provider": call.provider})
