"""A line of mixed scripts, as runs of one direction in the order in which they are drawn.

This is the Unicode bidirectional algorithm for plain text, without explicit marks or bracket pairs.
The usual libraries return reordered characters, which can no longer be shaped.
"""

import unicodedata
from itertools import groupby

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "digit", "AN": "digit"}


def is_right_to_left(text: str) -> bool:
    return next((kind for kind in _kinds(text) if kind in ("L", "R")), "L") == "R"


def visual_runs(line: str, right_to_left: bool) -> list[tuple[str, bool]]:
    """Each run from the left, with whether it reads right to left. Its characters keep their order."""
    pairs = zip(_levels(line, right_to_left), line, strict=True)
    runs = [(level, "".join(c for _, c in run)) for level, run in groupby(pairs, key=lambda pair: pair[0])]
    for least in (2, 1):
        groups = [(deep, list(group)) for deep, group in groupby(runs, key=lambda run: run[0] >= least)]
        runs = [run for deep, group in groups for run in (reversed(group) if deep else group)]
    return [(text, level == 1) for level, text in runs]


def _kinds(text: str) -> list[str]:
    classes = [unicodedata.bidirectional(character) for character in text]
    kinds = [_KINDS.get(each, "neutral") for each in classes]
    for index in range(1, len(text)):
        after_digit = kinds[index - 1] == "digit"
        in_number = classes[index] in ("CS", "ES") and kinds[index + 1 : index + 2] == ["digit"]
        if classes[index] == "NSM" or (after_digit and (in_number or classes[index] == "ET")):
            kinds[index] = kinds[index - 1]
    return kinds


def _levels(line: str, right_to_left: bool) -> list[int]:
    base = last_letter = "R" if right_to_left else "L"
    kinds = _kinds(line)
    sides = []
    for kind in kinds:
        last_letter = kind if kind in ("L", "R") else last_letter
        sides.append(last_letter if kind == "digit" else kind)
    levels = []
    for index, (kind, side) in enumerate(zip(kinds, sides, strict=True)):
        if side == "neutral":
            before = next((each for each in reversed(sides[:index]) if each != "neutral"), base)
            after = next((each for each in sides[index:] if each != "neutral"), base)
            side = before if before == after else base
        if side == "R":
            levels.append(2 if kind == "digit" else 1)
        else:
            levels.append(2 if right_to_left else 0)
    return levels
