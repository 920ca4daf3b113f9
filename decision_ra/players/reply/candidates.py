"""Finding a reply's final orders among its thinking, drafts and asides. When in doubt, nothing runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from decision_ra.players.reply.lenient import Ending, Parsed, parse_at
from decision_ra.players.reply.orders import Orders, is_command, orders_in

MAX_COMMANDS_READ = 200
MAX_PIECES = 2_000
"""The most JSON values and thinking blocks that one reply may hold."""

_TAGS = r"(?:\w{1,10}:)?(?:think|thinking|thought|reasoning|reflection|analysis|scratchpad|draft)"
_THINKING_BEGINS = (
    rf"<{_TAGS}(?:\s[^<>]{{0,80}})?>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|<\|channel\|>analysis|<\|channel>thought"
)
_THINKING_ENDS = (
    rf"</{_TAGS}\s?>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>"
    r"|<\|channel\|>final|assistantfinal|<channel\|>"
)
_COMMENTS = r"\s*+(?://[^\n{\[]*+\s*+|/\*[^*{\[]*+\*/\s*+)*+"
_KEY = r"""["'\u201c\u2018]?[\w $-]{0,40}+["'\u201d\u2019]?\s*+"""
_JSON_BEGINS = rf"\{{(?={_COMMENTS}{_KEY}(?::|\Z))|\[(?={_COMMENTS}(?:[{{\]]|\Z))"
_TAG_OR_JSON = re.compile(
    f"(?P<begins>{_THINKING_BEGINS})|(?P<ends>{_THINKING_ENDS})|{_JSON_BEGINS}", re.IGNORECASE
)
_END_OF_THINKING = re.compile(_THINKING_ENDS, re.IGNORECASE)
_LABEL = re.compile(r"(?:commands|orders|final)\W{0,4}[:=][\s*`]*(?:json\s*)?\Z", re.IGNORECASE)
_BEGINS_AS_A_REPLY = re.compile(r"""[\s\[{"']{0,200}+(?:thoughts|notes|commands|type)\b""", re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|</?\w{1,20}>|<\|\w{1,20}\|>")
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


class NoFinalOrders(Exception):
    """The reply holds no orders that are surely final. The message is for the player."""


@dataclass(frozen=True)
class Candidate:
    orders: Orders
    ending: Ending
    before: str
    """The prose since the last candidate."""
    lone: bool = False
    """Whether the commands are outside any list."""


@dataclass
class Scan:
    candidates: list[Candidate] = field(default_factory=list)
    thinking: list[str] = field(default_factory=list)
    after: str = ""
    """The prose after the last candidate."""
    ends_in_thinking: bool = False


def _has_words(prose: str) -> bool:
    return any(character.isalpha() for character in _DECORATION.sub("", prose))


def scan_reply(text: str) -> Scan:
    """Set the thinking aside and collect everything that may be orders, in one pass."""
    scan = Scan()
    at = prose_start = thinking_start = 0
    pieces = 0
    while found := _TAG_OR_JSON.search(text, at):
        pieces += 1
        if pieces > MAX_PIECES:
            return Scan()
        if found["begins"] or found["ends"]:
            start = found.end() if found["begins"] else thinking_start
            end = _END_OF_THINKING.search(text, found.start())
            scan.thinking.append(text[start : end.start() if end else None])
            if end is None:
                scan.ends_in_thinking = True
                scan.after = text[prose_start:]
                return scan
            if found["ends"]:
                scan.candidates.clear()
            at = thinking_start = end.end()
            prose_start = prose_start if scan.candidates else at
            continue
        parsed = parse_at(text, found.start())
        at = parsed.end
        if swallowed := _swallowed_end_of_thinking(text, found.start(), parsed):
            at = swallowed.start()
            continue
        if orders := _orders(text, prose_start, found.start(), parsed):
            before = text[prose_start : found.start()]
            scan.candidates.append(Candidate(orders, parsed.ending, before, is_command(parsed.value)))
            prose_start = at
    scan.after = text[prose_start:]
    return scan


def _swallowed_end_of_thinking(text: str, start: int, parsed: Parsed) -> re.Match[str] | None:
    """A draft that was broken off in a string continues past the closing tag."""
    if parsed.ending == "closed" and not parsed.guessed:
        return None
    tags = list(_END_OF_THINKING.finditer(text, start, parsed.end))
    return tags[-1] if tags and _TAG_OR_JSON.search(text, tags[-1].end()) else None


def _orders(text: str, prose_start: int, start: int, parsed: Parsed) -> Orders | None:
    orders = orders_in(parsed.value, parsed)
    near = text[max(prose_start, start - 40) : start]
    labelled = bool(_LABEL.search(near))
    if orders:
        return replace(orders, labelled=True) if labelled and isinstance(parsed.value, list) else orders
    if parsed.ending == "cut" or (parsed.ending == "broken" and _BEGINS_AS_A_REPLY.match(text, start)):
        return Orders(None)
    if parsed.value == []:
        stands_alone = start - prose_start < 40 and not _has_words(near + text[parsed.end : parsed.end + 40])
        return Orders((), labelled=labelled) if labelled or stands_alone else None
    return None


def final_orders(scan: Scan, *, cut_off: bool) -> Candidate:
    """The last orders count, unless the words around them say otherwise."""
    if not scan.candidates:
        raise NoFinalOrders(
            "it ended while still thinking"
            if scan.ends_in_thinking
            else 'it holds no JSON object with "commands"'
        )
    chosen = _last_not_withdrawn(list(_joined(scan.candidates)))
    unfinished = cut_off or scan.ends_in_thinking or chosen.ending == "cut"
    amid_prose = _has_words(chosen.before) and _has_words(scan.after) and chosen.ending == "closed"
    if _SECOND_THOUGHTS.search(scan.after) or (unfinished and (amid_prose or _is_hedged(chosen))):
        raise NoFinalOrders("it holds a draft, but no final JSON object")
    return chosen


def _last_not_withdrawn(candidates: list[Candidate]) -> Candidate:
    chosen, *later = candidates
    opens_reply, doubt = not _has_words(chosen.before), False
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
        raise NoFinalOrders("it holds several sets of commands, and none is clearly the final one")
    return chosen


def _quotes(candidate: Candidate, chosen: Candidate) -> bool:
    """An explanation may repeat one of the commands."""
    commands = candidate.orders.commands or ()
    return (
        candidate.lone
        and len(commands) == 1
        and commands[0] in (chosen.orders.commands or ())[:MAX_COMMANDS_READ]
    )


def _is_hedged(candidate: Candidate) -> bool:
    return bool(_HEDGE.search(candidate.before[-80:]))


def _joined(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Commands that follow one another, with no words between them, are one list."""
    runs: list[list[Candidate]] = []
    for candidate in candidates:
        continues = runs and runs[-1][0].lone and not _has_words(candidate.before)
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
