"""A player's id, its name on a page, and its label in a folder's name. No two players share one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping

from decision_ra.records.config import PlayerConfig
from decision_ra.system.text import digest, one_line

_LONGEST_LABEL = 18


def player_id(player: PlayerConfig) -> str:
    """Nothing is known of a remote player but its name, so for it the name counts."""
    return digest(player.identity() + (player.name if player.kind == "remote" else ""))


def distinct_names(players: Mapping[str, PlayerConfig]) -> dict[str, str]:
    """A name for each player id. Names that clash get the first addition that sets them all apart."""
    names = {key: one_line(player.name) or player.kind for key, player in players.items()}
    additions: list[Callable[[PlayerConfig], str]] = [_what_plays, _settings]
    for clashing in _clashes(names):
        told_apart = [{key: add(players[key]) for key in clashing} for add in additions]
        best = next((texts for texts in told_apart if not _clashes(texts)), {k: k[:6] for k in clashing})
        names |= {key: f"{names[key]} ({one_line(text)})" for key, text in best.items()}
    return names | {key: f"{names[key]} ({key})" for clashing in _clashes(names) for key in clashing}


def _clashes(names: Mapping[str, str]) -> list[list[str]]:
    looks = {key: unicodedata.normalize("NFKC", name).casefold() for key, name in names.items()}
    shared = [look for look, count in Counter(looks.values()).items() if count > 1]
    return [[key for key in looks if looks[key] == look] for look in shared]


def _what_plays(player: PlayerConfig) -> str:
    return one_line(player.model or player.spec, 60)


def _settings(player: PlayerConfig) -> str:
    return describe_settings(player) or "default settings"


def describe_settings(player: PlayerConfig) -> str:
    settings = player.settings
    parts = [
        settings.reasoning_effort and f"{settings.reasoning_effort} effort",
        settings.max_tokens and f"{settings.max_tokens} tokens",
        settings.provider and f"via {settings.provider}",
        settings.prompt and f"prompt {digest(settings.prompt)[:6]}",
        settings.extra_body and f"extra body {digest(repr(settings.extra_body))[:6]}",
    ]
    return ", ".join(str(part) for part in parts if part)


def folder_label(player: PlayerConfig, taken: Collection[str]) -> str:
    """Lower-case ASCII without `_`, so that labels and the game ids made of them differ on any disk."""
    plain = unicodedata.normalize("NFKD", player.name).encode("ascii", "ignore").decode().lower()
    stem = re.sub("[^a-z0-9]+", "-", plain).strip("-")[:_LONGEST_LABEL].rstrip("-") or "player"
    key = player_id(player)
    return next(label for label in (stem, f"{stem}-{key[:6]}", key) if label not in taken)


def require_labels(players: Mapping[str, PlayerConfig], labels: Mapping[str, str]) -> None:
    """For a validator of saved settings, so it raises ValueError."""
    for key, player in players.items():
        if not re.fullmatch(r"[\w.-]+", labels.get(key, "")):
            raise ValueError(f"{player.name} has no label that can be part of a folder's name")
    if len(set(labels.values())) < len(labels):
        raise ValueError("two players have the same label")
