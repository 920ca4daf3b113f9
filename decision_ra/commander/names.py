"""Finds the item that a player means by an id or a name."""

from decision_ra.commander.command import Rejected, fold, quote
from decision_ra.game.rules import Rules
from decision_ra.system.text import nearest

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


def singulars(word: str) -> list[str]:
    """The folded word, and what it may be the plural of."""
    word = fold(word)
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word, *(word.removesuffix(end) + stem for end, stem in endings if word.endswith(end))]


class Names:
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
            # An id beats a name, but also stands for the faction's own variant, such as afld.ukraine.
            self._meanings[fold(item)] = [item, *(own for own in self._ours if own.startswith(f"{item}."))]

    def meanings(self, word: str) -> list[str]:
        """Every type that goes by this word."""
        found = (self._meanings.get(form) for form in singulars(word))
        return list(dict.fromkeys(next(filter(None, found), ())))

    def item(self, word: str) -> str:
        meanings = self.meanings(word)
        ours = [item for item in meanings if item in self._ours]
        if len(ours) > 1:
            raise Rejected(f"{quote(word)} could be {' or '.join(map(self.label, ours))}. Use the id.")
        if meanings:
            return (ours or meanings)[0]
        for form in singulars(word):
            if form in self._absent:
                raise Rejected(f"{quote(word)} is not available: {self._absent[form]}")
        raise Rejected(f"There is no item {quote(word)}.{self.hint(word) or ' Use an id from CAN BUILD.'}")

    def label(self, item: str) -> str:
        return f"{item} ({self._rules.actors[item].name})"

    def hint(self, word: str) -> str:
        """The faction's items that are nearest to the word."""
        items = [item for item in self._ours if not self._rules.actors[item].decoy]
        spellings = {fold(text): item for item in items for text in (self._rules.actors[item].name, item)}
        forms = [form for form in singulars(word) if len(form) >= 3]
        close = [item for text, item in spellings.items() if any(form in text for form in forms)]
        close += [spellings[text] for text in nearest(fold(word), spellings)]
        labels = [self.label(item) for item in dict.fromkeys(close)][:SUGGESTIONS]
        return f" Nearest: {', '.join(labels)}." if labels else ""
