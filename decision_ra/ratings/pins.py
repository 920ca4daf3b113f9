"""Ratings that the user fixes, to keep a published scale still. A pin is held by its player's id."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.ratings.earlier import read_earlier
from decision_ra.ratings.ladder import Scale
from decision_ra.records.config import PlayerConfig

_LARGEST = 10_000


def earlier_pins(ratings_json: Path) -> dict[str, float]:
    if not (earlier := read_earlier(ratings_json)):
        return {}
    used = {each.id: earlier.pins[each.name] for each in earlier.players if each.name in earlier.pins}
    return earlier.unused_pins | used


def given_pins(texts: Sequence[str] | None, no_pins: bool) -> Sequence[str] | None:
    """From --pin and --no-pins. None keeps the saved pins."""
    if texts and no_pins:
        raise Refused("--pin and --no-pins contradict each other.", hint="--pin alone replaces all pins.")
    return () if no_pins else texts or None


def parse_pins(
    texts: Sequence[str],
    players: Mapping[str, PlayerConfig],
    names: Mapping[str, str],
    scale: Scale,
) -> dict[str, float]:
    """From NAME=RATING. `players` have their own names, and `names` are those on the leaderboard."""
    pins: dict[str, float] = {}
    players = {key: player for key, player in players.items() if key not in scale.rungs}
    names, groups = {key: names[key] for key in players}, scale.free_groups
    for text in texts:
        name, rating = _split(text)
        key = _find(name, players, names)
        if key in pins:
            raise Refused(f"{names[key]} is pinned twice.", hint="Give one --pin for each player.")
        pins[key] = rating
    if 0 < len(unpinned := [group for group in groups if pins.keys().isdisjoint(group)]) < len(groups):
        listed = ", ".join(sorted(names[key] for key in unpinned[0]))
        raise Refused(
            f"No game connects these players to a pinned one: {listed}.",
            hint="Pin one of them too, or leave their games out.",
        )
    return pins


def _split(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        if name.strip() and abs(rating := float(number)) <= _LARGEST:
            return name.strip(), rating
    except ValueError:
        pass
    raise Refused(
        f"--pin cannot be {text!r}.",
        hint=f"Give a name and a number from -{_LARGEST} to {_LARGEST}, as in --pin cpu:normal=1500.",
    )


def _find(name: str, players: Mapping[str, PlayerConfig], names: Mapping[str, str]) -> str:
    found = [key for key in names if name in (names[key], key)]
    # A spec alone means the player at full strength.
    found = found or [
        key for key, each in players.items() if name == each.name or (name == each.spec and not each.handicap)
    ]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(sorted(repr(names[key]) for key in found or names))
    problem = "fits more than one player" if found else "is not among the rated players"
    raise Refused(f"The pinned name {name!r} {problem}.", hint=f"Use one of these: {choices}.")
