"""A player's name on a page, and its key and label in a batch. No two players share one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from urllib.parse import urlsplit

from decision_ra.game.base import Frozen
from decision_ra.records.config import PlayerConfig, id_without_handicap, player_id
from decision_ra.records.model_names import group_answers, is_same_model, without_folders
from decision_ra.records.privacy import public_args, public_model, public_spec, server_tag
from decision_ra.records.result import ModelUse
from decision_ra.system.text import digest, one_line

_LONGEST_LABEL = 18
_MOST_LISTED = 3


class Answerer(Frozen):
    """The model behind a player. Only the first two can be set for a player that is not a model."""

    is_agent: bool = False
    is_human: bool = False
    model: str | None = None
    effort: str | None = None
    answered_as: list[str] = []
    providers: list[str] = []
    """Both as the answers named them, the most frequent first."""

    @classmethod
    def of(cls, player: PlayerConfig, uses: Sequence[ModelUse]) -> "Answerer":
        if not player.traits.is_model:
            return cls(is_agent=player.traits.is_agent, is_human=player.traits.is_human)
        return cls(
            model=one_line(player.model or ""),
            effort=player.settings.reasoning_effort,
            answered_as=_by_frequency(use.models for use in uses),
            providers=_by_frequency(use.providers for use in uses),
        )

    def describe(self, settings: str) -> str:
        if self.model is None:
            return ""
        others = [name for name in self.answered_as if not is_same_model(self.model, name)]
        parts = [
            self.model,
            "" if self.effort else "default effort",
            settings,
            others and f"answered as {_some_of(self.answered_as)}",
            self.providers and f"served by {_some_of(self.providers)}",
        ]
        return ", ".join(str(part) for part in parts if part)


def _by_frequency(counts: Iterable[Mapping[str, int]]) -> list[str]:
    total = Counter[str]()
    for each in counts:
        total.update(each)
    return [one_line(name) for name in sorted(total, key=lambda name: (-total[name], name))]


def _some_of(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return " / ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def entry_id(player: PlayerConfig, given: Iterable[PlayerConfig], entered: Mapping[str, PlayerConfig]) -> str:
    """Its key in a folder's settings, where it is `given` with others and `entered` are there already.

    Two servers that are asked alike may hold different models, so given together they are two entries.
    """
    own = _server_id(player)
    has_twin = any(player_id(other) == player_id(player) and _server_id(other) != own for other in given)
    new = own if has_twin else player_id(player)
    same = [key for key, other in entered.items() if _server_id(other) == own]
    # A program is a new entry only if its source is known to differ.
    return (same or [key for key, other in entered.items() if player.may_be(other)] or [new])[0]


def _server_id(player: PlayerConfig) -> str:
    return digest(player_id(player) + player.base_url) if player.base_url else player_id(player)


def answering_models(player: PlayerConfig, games: Iterable[Iterable[str]]) -> dict[str, tuple[str, str]]:
    """The id without a handicap, and the model, for each name under which a `local:` player answered.

    The id stays if only one model answered, and otherwise stays with the model that was asked for.
    """
    key, asked, groups = id_without_handicap(player), player.model or "", group_answers(games)
    as_asked = [group for group in groups if any(is_same_model(asked, name) for name in group)]
    found: dict[str, tuple[str, str]] = {}
    for group in groups:
        is_routed = not all(is_same_model(group[0], name) for name in group)
        # A public copy has no folders, and must give the same id.
        longest = min((without_folders(name, asked) for name in group), key=lambda name: (-len(name), name))
        own_key = key if [group] in (groups, as_asked) else digest(key + longest)
        found |= dict.fromkeys(group, (own_key, asked if is_routed or [group] == as_asked else group[0]))
    return found


def distinct_names(players: Mapping[str, PlayerConfig]) -> dict[str, str]:
    """A name for each player id. Names that clash get the first addition that sets them all apart."""
    names = {key: one_line(player.name) or player.kind for key, player in players.items()}
    additions: list[Callable[[PlayerConfig], str]] = [_what_plays, _settings, _server]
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
    return one_line(public_model(player.model) if player.model else public_spec(player.spec), 60)


def _settings(player: PlayerConfig) -> str:
    return describe_settings(player) or "default settings"


def _server(player: PlayerConfig) -> str:
    return server_tag(urlsplit(player.base_url).netloc) if player.base_url else player.kind


def describe_settings(player: PlayerConfig) -> str:
    settings = player.settings
    parts = [
        settings.reasoning_effort and f"{settings.reasoning_effort} effort",
        settings.max_tokens and f"{settings.max_tokens} tokens",
        settings.provider and f"via {settings.provider}",
        settings.temperature is not None and f"temperature {settings.temperature:g}",
        settings.memory_tokens and f"conversation of up to {settings.memory_tokens} tokens",
        settings.system_prompt and f"system prompt {digest(settings.system_prompt)[:6]}",
        settings.prompt and f"prompt {digest(settings.prompt)[:6]}",
        settings.extra_body and f"extra body {digest(repr(settings.extra_body))[:6]}",
        *(one_line(f"{name}={value}", 80) for name, value in public_args(player).items()),
        *(f"{name} is {_describe_preset(preset)}" for name, preset in player.presets.items()),
        settings.turn_seconds and f"{settings.turn_seconds} s a turn",
        settings.replica and f"replica {settings.replica}",
    ]
    return ", ".join(str(part) for part in parts if part)


def _describe_preset(preset: PlayerConfig) -> str:
    return _what_plays(preset) + (f" ({settings})" if (settings := describe_settings(preset)) else "")


def folder_label(player: PlayerConfig, taken: Collection[str]) -> str:
    """Lower-case ASCII without `_`, so that labels and the game ids made of them differ on any disk."""
    plain = (
        unicodedata.normalize("NFKD", player.with_handicap(0).name).encode("ascii", "ignore").decode().lower()
    )
    stem = re.sub("[^a-z0-9]+", "-", plain).strip("-")[:_LONGEST_LABEL].rstrip("-") or "player"
    stem += f"-h{player.handicap}" if player.handicap else ""
    key = _server_id(player)
    return next(label for label in (stem, f"{stem}-{key[:6]}", key) if label not in taken)


def extended_labels(earlier: Mapping[str, str], players: Mapping[str, PlayerConfig]) -> dict[str, str]:
    """The earlier labels, with one more for each new player."""
    labels = dict(earlier)
    for key in sorted(players.keys() - labels.keys()):
        labels[key] = folder_label(players[key], labels.values())
    return labels
