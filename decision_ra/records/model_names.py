"""What the name of a model says: whether it is a router, and whether another name means the same model."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from decision_ra.system.text import digest

PRESET_MODELS = {
    "jev": ("Jev Router", "typesafe/jev-router"),
    "sonnet5": ("Claude Sonnet 5", "anthropic/claude-sonnet-5"),
    "gpt56terra": ("GPT-5.6 Terra", "openai/gpt-5.6-terra"),
    "gemini38f": ("Gemini 3.8 Flash", "google/gemini-3.8-flash"),
}
"""The built-in presets, each with its display name and its model."""

_ROUTER = re.compile(r"^openrouter/|(?:^|[/-])(?:router|auto)(?::|$)", re.IGNORECASE)
# These stand for whichever model the server has put behind them.
_ALIAS = re.compile(r"^~|@preset/|-latest$|^(?:default|local)(?:[-_]model)?$", re.IGNORECASE)
_DATE = r"20\d\d-\d\d-\d\d|\d\d-20\d\d|\d\d-\d\d$|\d{4,8}|0\d\d"
_QUANTIZATION = r"i?q\d\w*|(?:b?f|fp|mxfp|int)\d+|\d+bit|awq|gptq|ud"
_PACKAGING = r"gguf|bin|safetensors|mlx|hf|of|latest|preview|instruct|it|chat|free|nitro|floor|online|exacto"
_NOT_THE_MODEL = re.compile(rf"(?<![a-z0-9])(?:{_DATE}|{_QUANTIZATION}|{_PACKAGING})(?![a-z0-9])")
_PATH = re.compile(r"^(?:[/.]|~\w*/\.|~/|\w:/|\w+://)|\\|/.*\.(?:gguf|bin|safetensors)$", re.IGNORECASE)
_SIZE = re.compile(r"(?<![a-z0-9])a?\d+(?:\.\d+)?[bm](?![a-z0-9])")


class _Name(NamedTuple):
    words: set[str]
    version: list[str]
    sizes: set[str]


def is_router(model: str) -> bool:
    """A router chooses a model for each request."""
    return _ROUTER.search(model) is not None


def is_another_model(asked: str, answered: str) -> bool:
    """False for a router or an alias, and for a dated version, a quantization or a path of the same model."""
    return not (is_router(asked) or _ALIAS.search(asked) or is_same_model(asked, answered))


def is_same_model(one: str, other: str) -> bool:
    return one == other or _is_named_in(one, other) or _is_named_in(other, one)


def without_folders(model: str, asked: str | None = None) -> str:
    """A model's path is cut to its file. A folder stays only if it is what names the model."""
    if not _PATH.search(model):
        return model
    *folders, file = re.split(r"[/\\]+", model.rstrip("/\\"))
    naming = [each for each in folders if each.startswith("models--")]  # As in Hugging Face's cache.
    if asked and not is_same_model(asked, file):
        naming += [each for each in folders if is_same_model(asked, each)]
    if naming:
        return f"{naming[-1]}/{file}"
    # Only their folders tell two models apart that are both called 7b.gguf.
    return file if _parse(file).words or not folders else f"{file} (in folder {digest(model)[:6]})"


def group_answers(games: Iterable[Iterable[str]]) -> list[list[str]]:
    """The names under which a server answered in each game, grouped by model, each with the longest first.

    Models that shared a game are one group, since a router chose between them.
    """
    groups: list[set[str]] = []
    answers = {tuple(sorted(names)) for names in games} - {()}
    # A short name such as llama3.1 fits several models, so it comes last and joins only one of them.
    for names in sorted(answers, key=lambda names: (-len(names), -len(names[0]), names)):
        same = [group for group in groups if any(is_same_model(a, b) for a in names for b in group)]
        same = same if len(names) > 1 else same[:1]
        groups = [group for group in groups if group not in same] + [set(names).union(*same)]
    return sorted(sorted(group, key=lambda name: (-len(name), name)) for group in groups)


def _is_named_in(model: str, path: str) -> bool:
    name = _parse(re.split(r"[/\\]", model.rstrip("/\\"))[-1])
    # A model's folder may bear its name, as in models--Qwen--Qwen3-8B/snapshots/1a2b.
    return any(_matches(name, _parse(part)) for part in re.split(r"[/\\]|--", path))


def _matches(name: _Name, other: _Name) -> bool:
    """A name may leave out the size, the version or the maker, as `mistral` and `llama3.1` do."""
    return (
        bool(name.words)
        and name.words == other.words
        and name.version in ([], other.version)
        and name.sizes <= other.sizes
    )


def _parse(name: str) -> _Name:
    name = _NOT_THE_MODEL.sub(" ", name.lower())
    rest = _SIZE.sub(" ", name)
    words = set(re.findall(r"[^\W\d_]+", rest)) - {"v", "meta"}
    return _Name(words, re.findall(r"\d+", rest), set(_SIZE.findall(name)))
