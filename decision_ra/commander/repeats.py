"""The units that a side trains over and over, and which of them is next."""

from collections import Counter


class Repeats:
    """Shares a queue by smooth weighted round robin, so that the mix is right after every few units."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self._owed: Counter[str] = Counter()

    def remove(self, item: str) -> bool:
        """Returns whether it was repeated."""
        del self._owed[item]
        return self.counts.pop(item, None) is not None

    def take(self, items: list[str]) -> str:
        """The next of these items, which are those of one queue that can be made now."""
        self._owed.update({item: self.counts[item] for item in items})
        chosen = max(items, key=self._owed.__getitem__)
        self._owed[chosen] -= sum(self.counts[item] for item in items)
        return chosen
