"""Reads one command's fields and item names, as leniently as can be done without guessing."""

import difflib
import re
from collections.abc import Iterable
from typing import Any, Self

from decision_ra.commander.schema import COMMAND_FIELDS, COMMAND_FORMS, COMMAND_TYPES, MAX_CELLS_OFF_MAP
from decision_ra.commander.terrain import Terrain
from decision_ra.game.base import Cell
from decision_ra.game.order import Refusal, RefusalCode
from decision_ra.game.rules import Rules
from decision_ra.system.copying import Unchanging
from decision_ra.system.text import nearest, one_line

MAX_WORD = 60
MAX_KEYS = 50
HUGE = 10**9
_NUMBER = re.compile(r"\s*#?([+-]?[0-9]{1,30}(?:\.[0-9]{0,30})?)\s*")
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_KEY_SYNONYMS = {
    "unit": "units",
    "unitids": "units",
    "targetid": "target",
    "queue": "queued",
    "retreatbelow": "retreat_below",
}

# Everyday names that mean one thing to any player of the game.
_NICKNAMES = {
    "barracks": ("barr", "tent"),
    "refinery": ("proc",),
    "harvester": ("harv",),
    "conyard": ("fact",),
    "rifleman": ("e1",),
    "riflemen": ("e1",),
    "mammoth": ("4tnk",),
    "v2": ("v2rl",),
    "techcenter": ("stek", "atek"),
}
SUGGESTIONS = 4
IGNORED_SHOWN = 3


class Rejected(Exception):
    """A command cannot be carried out. The message says why, and what to do instead."""

    def __init__(self, code: RefusalCode, message: str) -> None:
        super().__init__(message)
        self.code = code

    @classmethod
    def by_engine(cls, refusal: Refusal) -> Self:
        return cls(refusal.code, refusal.reason[:1].upper() + refusal.reason[1:].rstrip(".") + ".")


def fold(text: str) -> str:
    """Without letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", text.strip()[: 2 * MAX_WORD].casefold())


def quote(value: Any) -> str:
    """A short, harmless mention of whatever a player wrote."""
    if isinstance(value, str):
        return '"' + one_line(value[:100], 30) + '"'
    if isinstance(value, list | tuple | dict):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > HUGE:
        return "a huge number"
    return "null" if value is None else str(value).lower()[:30]


def suggest(word: str, choices: Iterable[str]) -> str:
    matches = nearest(word, choices)
    return f" Nearest: {', '.join(matches)}." if matches else ""


def as_number(value: Any) -> float | None:
    """None if the value is not a number. Very large numbers become HUGE."""
    if isinstance(value, str):
        match = _NUMBER.fullmatch(value[:100])
        value = float(match[1]) if match else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if value != value or value in (float("inf"), float("-inf")):
        return None
    return float(max(-HUGE, min(HUGE, value)))


def as_integer(value: Any) -> int | None:
    number = as_number(value)
    return int(number) if number is not None and number.is_integer() else None


def _is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in ("", "null", "none")
    return value is None or (isinstance(value, list | tuple | dict) and not value)


def _nearest_field(spelling: str, real: list[str]) -> str:
    """`target_x` is nearest to `x`, although more of its letters are those of `target`."""
    real = real or ["type"]
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", spelling[:MAX_WORD])]
    named = (field for word in reversed(words) for field in real if word in singulars(field))
    return next(named, None) or difflib.get_close_matches(fold(spelling), real, 1, cutoff=0)[0]


class Command:
    def __init__(self, raw: Any) -> None:
        if not isinstance(raw, dict) or len(raw) > MAX_KEYS:
            raise Rejected(
                "unknown_command",
                'A command must be a small object, as in {"type": "build", "item": "powr"}.',
            )
        self._fields: dict[str, Any] = {}
        self._unread: dict[str, str] = {}
        """How the player spelt each field that nothing has asked for yet."""
        self.remarks: list[str] = []
        """What was changed or left out, to be added to the result."""
        self.is_partial = False
        for key, value in raw.items():
            if isinstance(key, str) and not _is_blank(value):
                self._keep(_KEY_SYNONYMS.get(fold(key), fold(key)), key, value)
        self.type = self._read_type()

    def _keep(self, key: str, spelling: str, value: Any) -> None:
        if key in self._fields:
            raise Rejected("bad_field", f"The field {quote(key)} is given twice. Give it once.")
        self._fields[key], self._unread[key] = value, spelling

    def _read_type(self) -> str:
        written = self.get("type")
        if not isinstance(written, str):
            raise Rejected("unknown_command", f"A command needs a `type`: one of {', '.join(COMMAND_TYPES)}.")
        for name in COMMAND_TYPES:
            if fold(name) == fold(written):
                return name
        choices = suggest(written, COMMAND_TYPES) or f" Use one of {', '.join(COMMAND_TYPES)}."
        raise Rejected("unknown_command", f"There is no command {quote(written)}.{choices}")

    def get(self, key: str) -> Any:
        self._unread.pop(key, None)
        return self._fields.get(key)

    def drop(self, key: str) -> None:
        self._fields.pop(key, None)
        self._unread.pop(key, None)

    def ignored(self, *, was_refused: bool) -> list[str]:
        """A remark on the fields that had no effect. A refusal can come before the real ones are read."""
        words = re.findall(r"\w+", COMMAND_FORMS[self.type].split(":")[0])
        real = [word for word in words if word in COMMAND_FIELDS]
        named = []
        for key, spelling in self._unread.items():
            if key not in COMMAND_FIELDS:
                named.append(f"{quote(spelling)} (nearest field: {_nearest_field(spelling, real)})")
            # Models that must fill every field write 0, -1 or false in those that they do not mean.
            elif not was_refused and self._fields[key] not in (0, -1):
                named.append(f"`{key}` (not used here)")
        more = f" and {len(named) - IGNORED_SHOWN} more" if len(named) > IGNORED_SHOWN else ""
        return [f"Ignored: {', '.join(named[:IGNORED_SHOWN])}{more}."] if named else []

    def fall_short(self, remark: str) -> None:
        """Say that a part of what was asked for does not happen."""
        self.remarks.append(remark)
        self.is_partial = True

    def missing(self, what: str) -> Rejected:
        return Rejected(
            "bad_field", f"Missing {what}. The fields are: {COMMAND_FORMS[self.type].split(':')[0]}."
        )

    def text(self, key: str) -> str:
        value = self.get(key)
        if value is None:
            raise self.missing(f"`{key}`")
        if not isinstance(value, str):
            raise Rejected("bad_field", f"`{key}` must be one name, not {quote(value)}.")
        return value

    def integer(self, key: str) -> int | None:
        value = self.get(key)
        number = as_integer(value)
        if value is not None and number is None:
            raise Rejected("bad_field", f"`{key}` must be a whole number, not {quote(value)}.")
        return number

    def count(self, default: int, most: int, *, zero_is_blank: bool) -> int:
        count = self.integer("count")
        if count is None or (count == 0 and zero_is_blank):
            return default
        if count < 1:
            raise Rejected("bad_field", f"`count` must be from 1 to {most}.")
        if count > most:
            self.fall_short(f"The count was cut to the limit of {most}.")
        return min(count, most)

    def percentage(self, key: str) -> int | None:
        """Models that must fill every field write 0 or -1 for none."""
        value = self.get(key)
        number = as_integer(value.strip().removesuffix("%") if isinstance(value, str) else value)
        if value is None or number in (0, -1):
            return None
        if number is None or not 1 <= number <= 100:
            raise Rejected(
                "bad_field", f"`{key}` must be a whole percentage from 1 to 100, not {quote(value)}."
            )
        return number

    def flag(self, key: str, *, default: bool) -> bool:
        value = self.get(key)
        if value is None or isinstance(value, bool):
            return default if value is None else value
        flag = _FLAGS.get(fold(value) if isinstance(value, str) else str(as_integer(value)))
        if flag is None:
            raise Rejected("bad_field", f"`{key}` must be true or false, not {quote(value)}.")
        return flag

    def optional_cell(self, terrain: Terrain) -> Cell | None:
        """Models that must fill every field write 0, 0 or -1, -1 for "no place"."""
        written = self.get("x"), self.get("y")
        if written == (None, None) or tuple(map(as_number, written)) in ((0, 0), (-1, -1)):
            return None
        return self.cell(terrain)

    def cell(self, terrain: Terrain) -> Cell:
        if self.get("x") is None or self.get("y") is None:
            raise self.missing("`x` or `y`")
        (left, top), (right, bottom) = terrain.top_left, terrain.bottom_right
        return self._coordinate("x", left, right), self._coordinate("y", top, bottom)

    def _coordinate(self, axis: str, low: int, high: int) -> int:
        number = as_number(self.get(axis))
        if number is None or not low - MAX_CELLS_OFF_MAP <= number <= high + MAX_CELLS_OFF_MAP:
            raise Rejected(
                "bad_field",
                f"`{axis}` must be a number on the map, {low} to {high}, not {quote(self.get(axis))}.",
            )
        inside = max(low, min(high, round(number)))
        if inside != round(number):
            self.remarks.append(f"`{axis}` was off the map and became {inside}.")
        return inside


def singulars(word: str) -> list[str]:
    """The folded word, and what it may be the plural of."""
    word = fold(word)
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word, *(word.removesuffix(end) + stem for end, stem in endings if word.endswith(end))]


class ItemNames(Unchanging):
    def __init__(self, rules: Rules, faction: str) -> None:
        self._rules = rules
        self._ours = dict.fromkeys(rules.factions[faction].tech)
        self._ours.update(
            {into: None for item in list(self._ours) if (into := rules.actors[item].deploys_into)}
        )
        self._absent = {fold(name): reason for name, reason in rules.absent_items.items()}
        self._meanings: dict[str, list[str]] = {}
        for kind in rules.actors.values():
            self._meanings.setdefault(fold(kind.name), []).append(kind.id)
        for nickname, items in _NICKNAMES.items():
            self._meanings.setdefault(nickname, []).extend(item for item in items if item in rules.actors)
        for item in rules.actors:
            # An id wins over a name, but also stands for the faction's own variant, such as afld.ukraine.
            self._meanings[fold(item)] = [item, *(own for own in self._ours if own.startswith(f"{item}."))]

    def meanings(self, word: str) -> list[str]:
        """Every type that goes by this word."""
        found = (self._meanings.get(form) for form in singulars(word))
        return list(dict.fromkeys(next(filter(None, found), ())))

    def item(self, word: str) -> str:
        meanings = self.meanings(word)
        ours = [item for item in meanings if item in self._ours]
        if len(ours) > 1:
            raise Rejected(
                "unknown_item", f"{quote(word)} could be {' or '.join(map(self.label, ours))}. Use the id."
            )
        if meanings:
            return (ours or meanings)[0]
        for form in singulars(word):
            if form in self._absent:
                raise Rejected("unavailable", f"{quote(word)} is not available: {self._absent[form]}")
        raise Rejected(
            "unknown_item",
            f"There is no item {quote(word)}.{self.suggest(word) or ' Use an id from CAN BUILD.'}",
        )

    def label(self, item: str) -> str:
        return f"{item} ({self._rules.actors[item].name})"

    def suggest(self, word: str) -> str:
        """The faction's items that are nearest to the word."""
        items = [item for item in self._ours if not self._rules.actors[item].decoy]
        spellings = {fold(text): item for item in items for text in (self._rules.actors[item].name, item)}
        forms = [form for form in singulars(word) if len(form) >= 3]
        close = [item for text, item in spellings.items() if any(form in text for form in forms)]
        close += [spellings[text] for text in nearest(fold(word), spellings)]
        labels = [self.label(item) for item in dict.fromkeys(close)][:SUGGESTIONS]
        return f" Nearest: {', '.join(labels)}." if labels else ""
