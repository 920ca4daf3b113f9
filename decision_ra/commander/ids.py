"""A player's own numbering, so that gaps in the engine's ids tell it nothing."""

from collections.abc import Iterable

BLOCK = 1000


class Numbering:
    """Numbers in order of first mention, within every other block of a thousand: 1-999, 2001-2999, ..."""

    def __init__(self, first_block: int) -> None:
        self._first_block = first_block
        self._numbers: dict[int, int] = {}

    def of(self, engine_id: int) -> int:
        if engine_id not in self._numbers:
            block, position = divmod(len(self._numbers), BLOCK - 1)
            self._numbers[engine_id] = (self._first_block + 2 * block) * BLOCK + position + 1
        return self._numbers[engine_id]

    def known(self, engine_id: int) -> int | None:
        return self._numbers.get(engine_id)


def spans(ids: Iterable[int]) -> str:
    """As in `#3-6,9`."""
    runs: list[list[int]] = []
    for number in sorted(ids):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return "#" + ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
