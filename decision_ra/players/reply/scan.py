"""One pass over a reply, which sets its thinking aside and finds all that may be its orders."""

import re
from dataclasses import dataclass, field, replace

from decision_ra.players.reply.lenient import Ending, Parsed, parse_at
from decision_ra.players.reply.limits import MAX_PIECES
from decision_ra.players.reply.shapes import Orders, is_command, orders_in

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
_LANDMARK = re.compile(
    f"(?P<begins>{_THINKING_BEGINS})|(?P<ends>{_THINKING_ENDS})|{_JSON_BEGINS}", re.IGNORECASE
)
_END_OF_THINKING = re.compile(_THINKING_ENDS, re.IGNORECASE)
_LABEL = re.compile(r"(?:commands|orders|final)\W{0,4}[:=][\s*`]*(?:json\s*)?\Z", re.IGNORECASE)
_BEGINS_AS_A_REPLY = re.compile(r"""[\s\[{"']{0,200}+(?:thoughts|notes|commands|type)\b""", re.IGNORECASE)
_DECORATION = re.compile(r"```\w*|</?\w{1,20}>|<\|\w{1,20}\|>")


@dataclass(frozen=True)
class Candidate:
    orders: Orders
    ending: Ending
    before: str
    """The prose since the last candidate."""
    lone: bool = False
    """Commands that stand in no list."""


@dataclass
class Scan:
    candidates: list[Candidate] = field(default_factory=list)
    thinking: list[str] = field(default_factory=list)
    after: str = ""
    """The prose after the last candidate."""
    ends_in_thinking: bool = False


def has_words(prose: str) -> bool:
    return any(character.isalpha() for character in _DECORATION.sub("", prose))


def scan_reply(text: str) -> Scan:
    scan = Scan()
    at = prose_start = thinking_start = 0
    pieces = 0
    while landmark := _LANDMARK.search(text, at):
        pieces += 1
        if pieces > MAX_PIECES:
            return Scan()
        if landmark["begins"] or landmark["ends"]:
            start = landmark.end() if landmark["begins"] else thinking_start
            end = _END_OF_THINKING.search(text, landmark.start())
            scan.thinking.append(text[start : end.start() if end else None])
            if end is None:
                scan.ends_in_thinking = True
                scan.after = text[prose_start:]
                return scan
            if landmark["ends"]:
                scan.candidates.clear()
            at = thinking_start = end.end()
            prose_start = prose_start if scan.candidates else at
            continue
        parsed = parse_at(text, landmark.start())
        at = parsed.end
        if swallowed := _swallowed_end_of_thinking(text, landmark.start(), parsed):
            at = swallowed.start()
            continue
        if orders := _orders(text, prose_start, landmark.start(), parsed):
            before = text[prose_start : landmark.start()]
            scan.candidates.append(Candidate(orders, parsed.ending, before, is_command(parsed.value)))
            prose_start = at
    scan.after = text[prose_start:]
    return scan


def _swallowed_end_of_thinking(text: str, start: int, parsed: Parsed) -> re.Match[str] | None:
    """A draft that was broken off in a string runs on over the closing tag."""
    if parsed.ending == "closed" and not parsed.guessed:
        return None
    tags = list(_END_OF_THINKING.finditer(text, start, parsed.end))
    return tags[-1] if tags and _LANDMARK.search(text, tags[-1].end()) else None


def _orders(text: str, prose_start: int, start: int, parsed: Parsed) -> Orders | None:
    orders = orders_in(parsed.value, parsed)
    near = text[max(prose_start, start - 40) : start]
    labelled = bool(_LABEL.search(near))
    if orders:
        return replace(orders, labelled=True) if labelled and isinstance(parsed.value, list) else orders
    if parsed.ending == "cut" or (parsed.ending == "broken" and _BEGINS_AS_A_REPLY.match(text, start)):
        return Orders(None)
    if parsed.value == []:
        stands_alone = start - prose_start < 40 and not has_words(near + text[parsed.end : parsed.end + 40])
        return Orders((), labelled=labelled) if labelled or stands_alone else None
    return None
