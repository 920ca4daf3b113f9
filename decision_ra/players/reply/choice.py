"""Telling a reply's final orders from its drafts and asides. In doubt, nothing runs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from decision_ra.players.reply.scan import Candidate, Scan, has_words

_HEDGE = re.compile(
    r"\b(?:could|might|maybe|perhaps|draft|option|example|alternative(?:ly)?|considered|next turn|later)\b"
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
    chosen, *later = _joined(scan.candidates)
    doubt, after = False, scan.after
    for candidate in later:
        if _SECOND_THOUGHTS.search(candidate.before) or _is_hedged(chosen):
            chosen, doubt = candidate, False
        elif chosen.orders.labelled and not candidate.orders.labelled:
            continue
        elif _is_hedged(candidate):
            doubt = has_words(chosen.before)
        else:
            chosen, doubt = candidate, chosen.lone and candidate.lone
    if doubt:
        raise Undecided("it holds several sets of commands, and none is clearly the final one")
    unfinished = cut_off or scan.ends_in_thinking or chosen.ending == "cut"
    amid_prose = has_words(chosen.before) and has_words(after) and chosen.ending == "closed"
    if _SECOND_THOUGHTS.search(after) or (unfinished and (amid_prose or _is_hedged(chosen))):
        raise Undecided("it holds a draft, but no final JSON object")
    return chosen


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
