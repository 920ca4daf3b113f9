"""Finding a reply's one set of orders. Only its structure decides, never the meaning of its words."""

import re
from dataclasses import dataclass, field, replace

from decision_ra.commander.command import fold
from decision_ra.players.reply import markup
from decision_ra.players.reply.lenient import Parsed, parse_at
from decision_ra.players.reply.orders import SEVERAL_SETS, Orders, is_command, orders_in

MAX_PIECES = 2_000
"""The most JSON values and thinking blocks that one reply may hold."""

_COMMENTS = r"\s*+(?://[^\n{\[]*+\s*+|/\*[^*{\[]*+\*/\s*+)*+"
_KEY = r"""["'\u201c\u2018]?[\w $-]{0,40}+["'\u201d\u2019]?\s*+"""
_JSON_BEGINS = rf"\{{(?={_COMMENTS}{_KEY}(?::|\Z))|\[(?={_COMMENTS}(?:[{{\]]|\Z))"
_PIECE = re.compile(
    rf"(?=[<\[{{◁a])(?:(?P<begins>{markup.REASONING_BEGINS})|(?P<ends>{markup.REASONING_ENDS})"
    rf"|(?P<stop>{markup.TURN_ENDS}|(?P<message><\|end\|>))|(?P<json>{_JSON_BEGINS}))",
    re.IGNORECASE,
)
_AS_A_FIELD = re.compile(r"(?:commands|orders|final)\W{0,4}[:=][\s*`]*(?:json\s*)?\Z", re.IGNORECASE)
_BEGINS_AS_A_REPLY = re.compile(r"""[\s\[{"']{0,200}+(?:thoughts|notes|commands|type)\b""", re.IGNORECASE)
_BLANK_FORM = re.compile(r"\{[^{]*(?:\.\.\.|…)")
_END_OF_LINE = re.compile(r"[ \t`*.]*+(?:[\r\n<]|\Z)")
_TAG = re.compile(r"```\w*|</?\w{1,20}>|<\|\w{1,20}\|>")


class NoOrders(Exception):
    """Nothing in the reply may run. The message is for the player."""


@dataclass
class Scan:
    found: list[Orders] = field(default_factory=list)
    prose: list[str] = field(default_factory=lambda: [""])
    """The text before each of `found`, and after the last."""
    thinking: list[str] = field(default_factory=list)
    ends_in_thinking: bool = False
    end: int | None = None
    """Where the turn ends, if the text goes on."""


def scan_reply(text: str) -> Scan:
    """Set the reasoning aside and collect all that may be orders, up to the end of the turn."""
    scan, at, reply_start, channel = Scan(), 0, 0, ""
    for _ in range(MAX_PIECES + 1):
        piece = _PIECE.search(text, at)
        scan.prose[-1] += text[at : piece.start() if piece else None]
        if piece is None:
            return scan
        at, tag = piece.end(), piece
        if piece["json"]:
            at = _take_json(scan, text, piece.start())
            continue
        if piece["message"] and not channel.endswith("final"):
            continue
        if piece["stop"]:
            # If the prompt opened the reasoning, a closing tag is the only sign that this token is inside it.
            if reply_start or not (closing := markup.end_of_reasoning(text, piece.start())):
                return replace(scan, end=piece.start())
            if scan.found:
                return Scan()
            tag = closing
        elif piece["begins"]:
            closing = markup.end_of_reasoning(text, at, piece[0])
            scan.thinking.append(text[at : closing.start() if closing else None])
            if closing is None:
                return replace(scan, ends_in_thinking=True)
            tag = closing
        is_channel = markup.HARMONY_CHANNEL.match(tag[0])
        if not piece["begins"] and not (is_channel and channel):
            scan = Scan(thinking=[*scan.thinking, text[reply_start : tag.start()]])
        channel = tag[0].lower() if is_channel else channel
        at = reply_start = tag.end()
    return Scan()


def _take_json(scan: Scan, text: str, start: int) -> int:
    """Add the value at `start` to the scan, and return where to continue."""
    parsed = parse_at(text, start)
    if parsed.ending == "broken" and markup.END_OF_TURN.match(text, parsed.end):
        parsed = replace(parsed, ending="cut")
    if (tag := _swallowed_tag(text, start, parsed)) is not None:
        orders, end = Orders(None, ending="broken"), tag
    elif found := _orders(scan, text, start, parsed):
        orders, end = replace(found, ending=parsed.ending, lone=is_command(parsed.value)), parsed.end
    else:
        scan.prose[-1] += text[start : parsed.end]
        return parsed.end
    last = scan.found[-1] if scan.found else None
    follows = last and last.lone and not any(map(str.isalpha, _TAG.sub("", scan.prose[-1])))
    if last and follows and (orders.lone or (orders.commands is None and not orders.aside)):
        # Commands that follow one another, with no words between them, are one list.
        broken = "broken" in (last.ending, orders.ending)
        commands = (*(last.commands or ()), *(orders.commands or ()))
        scan.found[-1] = replace(
            last,
            commands=None if broken else commands or None,
            ending="broken" if broken else orders.ending,
            problem=last.problem or orders.problem,
        )
        between = scan.prose.pop()
        scan.prose[-1] += between
    else:
        scan.found.append(orders)
    scan.prose.append("")
    return end


def _swallowed_tag(text: str, start: int, parsed: Parsed) -> int | None:
    """JSON that was broken off in a string continues past the end of the reasoning or of the turn."""
    if parsed.ending == "closed" and not parsed.guessed:
        return None
    tags = [tag.start() for tag in markup.END_OF_REASONING.finditer(text, start, parsed.end)][-1:]
    if tags and parsed.ending == "closed" and not _PIECE.search(text, tags[0] + 1):
        tags = []
    if tags or parsed.guessed or parsed.end < len(text):
        stop = markup.END_OF_TURN.search(text, start, parsed.end)
        tags += [stop.start()] if stop else []
    return min(tags, default=None)


def _orders(scan: Scan, text: str, start: int, parsed: Parsed) -> Orders | None:
    if parsed.ending == "broken" and _BLANK_FORM.fullmatch(text[start : parsed.end + 3].rstrip("]} ")):
        return None  # As in {"commands": [...]}.
    if orders := orders_in(parsed.value, parsed):
        return orders
    if parsed.ending == "cut" or (parsed.ending == "broken" and _BEGINS_AS_A_REPLY.match(text, start)):
        return Orders(None)
    if parsed.value != []:
        return None
    # An empty list inside a sentence is no pass.
    before = scan.prose[-1][-200:]
    lead = before.rpartition("\n")[2] if scan.found else before
    stands_apart = _END_OF_LINE.match(text, parsed.end) and not markup.is_prose(lead)
    return Orders(()) if stands_apart or _AS_A_FIELD.search(before) else None


def only_orders(scan: Scan, *, cut_off: bool) -> Orders:
    """The reply's one set of orders, with the last thoughts and notes that it gives."""
    if not scan.found:
        thinking = scan.ends_in_thinking
        raise NoOrders(
            "it ended while still thinking" if thinking else 'it holds no JSON object with "commands"'
        )
    if problem := next((orders.problem for orders in scan.found if orders.problem), None):
        raise NoOrders(problem)
    first, *others = [orders for orders in scan.found if not orders.aside] or scan.found[-1:]
    if others and first.ending == "broken":
        raise NoOrders("its JSON is not valid")
    if any(other.ending != "closed" for other in others):
        raise NoOrders("it begins a second set of commands, and does not finish it")
    if any(other.commands != first.commands for other in others):
        raise NoOrders(SEVERAL_SETS)
    if cut_off and first.ending == "closed" and all(map(markup.is_prose, (scan.prose[0], scan.prose[-1]))):
        raise NoOrders("its commands stand in unfinished text, which may be reasoning")
    if any(map(_is_surrender, first.commands or ())) and any(map(markup.is_prose, scan.prose)):
        raise NoOrders("`surrender` counts only in a reply that has no text around its JSON")
    latest = scan.found[::-1]
    return replace(
        first,
        thoughts=next((orders.thoughts for orders in latest if orders.thoughts), None),
        notes=next((orders.notes for orders in latest if orders.notes is not None), None),
    )


def _is_surrender(command: object) -> bool:
    """In any spelling that the commander accepts."""
    fields = command.items() if isinstance(command, dict) else ()
    return any(
        isinstance(word, str) and fold(word) == "surrender" and fold(key) == "type" for key, word in fields
    )
