"""Telling a reply's final orders from its drafts and asides. In doubt, nothing runs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from decision_ra.players.reply.limits import MAX_COMMANDS
from decision_ra.players.reply.scan import Candidate, Scan, has_words

_HEDGE = re.compile(
    r"\b(?:could|might|maybe|perhaps|draft|option|example|alternative(?:ly)?|considered|next turn|later"
    r"|(?:then|next|afterwards),? (?:I|we)(?: will|'ll))\b"
    r"[^.!?\n]{0,30}[\s`]*(?:json\s*)?\Z",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:but no\b(?! \w)|scratch that|on second thought|never ?mind|(?:no|wait|actually|oops)(?:,|\.\.)"
    r"|let me (?:reconsider|rethink|redo|revise|fix|correct)"
    r"|(?:final|corrected|revised|correction|instead)(?: answer| orders?| reply| json| version)?\**:)",
    re.IGNORECASE,
)


class Undecided(Exception):
    """The reply holds no orders that are surely final. The message is for the player."""


def final_orders(scan: Scan, *, cut_off: bool) -> Candidate:
    """The last orders stand, unless the words around them say otherwise."""
    if not scan.candidates:
        raise Undecided(
            "it ended while still thinking"
            if scan.ends_in_thinking
            else 'it holds no JSON object with "commands"'
        )
    chosen = _last_standing(list(_joined(scan.candidates)))
    unfinished = cut_off or scan.ends_in_thinking or chosen.ending == "cut"
    amid_prose = has_words(chosen.before) and has_words(scan.after) and chosen.ending == "closed"
    if _SECOND_THOUGHTS.search(scan.after) or (unfinished and (amid_prose or _is_hedged(chosen))):
        raise Undecided("it holds a draft, but no final JSON object")
    return chosen


def _last_standing(candidates: list[Candidate]) -> Candidate:
    chosen, *later = candidates
    opens_reply, doubt = not has_words(chosen.before), False
    for candidate in later:
        fragment = not candidate.orders.labelled
        if chosen.ending == "broken" and fragment:
            doubt = True  # It is probably the rest of the broken one.
        elif _SECOND_THOUGHTS.search(candidate.before) or _is_hedged(chosen):
            chosen, opens_reply, doubt = candidate, False, False
        elif _is_hedged(candidate) or (fragment and _quotes(candidate, chosen)):
            doubt |= not (opens_reply or (fragment and chosen.orders.labelled)) or chosen.lone
        else:
            doubt = candidate.lone or (fragment and not candidate.orders.commands)
            chosen, opens_reply = candidate, False
    if doubt and not (chosen.ending == "broken" and chosen.orders.commands is None):
        raise Undecided("it holds several sets of commands, and none is clearly the final one")
    return chosen


def _quotes(candidate: Candidate, chosen: Candidate) -> bool:
    """An explanation may repeat one of the commands."""
    commands = candidate.orders.commands or ()
    return (
        candidate.lone and len(commands) == 1 and commands[0] in (chosen.orders.commands or ())[:MAX_COMMANDS]
    )


def _is_hedged(candidate: Candidate) -> bool:
    return bool(_HEDGE.search(candidate.before[-80:]))


def _joined(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Commands that stand one after another, with no words between them, are one list."""
    runs: list[list[Candidate]] = []
    for candidate in candidates:
        continues = runs and runs[-1][0].lone and not has_words(candidate.before)
        if continues and (candidate.lone or candidate.orders.commands is None):
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    for run in runs:
        if len(run) == 1:
            yield run[0]
            continue
        commands = tuple(chain.from_iterable(part.orders.commands or () for part in run))
        broken = any(part.ending == "broken" for part in run)
        orders = replace(run[0].orders, commands=None if broken else commands or None)
        yield replace(run[0], orders=orders, ending=run[-1].ending)
