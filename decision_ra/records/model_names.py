"""What the name of a model says: whether it is a router, and whether another name means the same model."""

import re
from typing import NamedTuple

_ROUTER = re.compile(r"^openrouter/|(?:^|[/-])(?:router|auto)(?::|$)", re.IGNORECASE)
# These stand for whichever model the server has put behind them.
_ALIAS = re.compile(r"^~|@preset/|-latest$|^(?:default|local)(?:[-_]model)?$", re.IGNORECASE)
_DATE = r"20\d\d-\d\d-\d\d|\d\d-20\d\d|\d\d-\d\d$|\d{4,8}|0\d\d"
_QUANTIZATION = r"i?q\d\w*|(?:b?f|fp|mxfp|int)\d+|\d+bit|awq|gptq|ud"
_PACKAGING = r"gguf|bin|safetensors|mlx|hf|of|latest|preview|instruct|it|chat|free|nitro|floor|online|exacto"
_NOT_THE_MODEL = re.compile(rf"(?<![a-z0-9])(?:{_DATE}|{_QUANTIZATION}|{_PACKAGING})(?![a-z0-9])")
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
    if asked == answered or is_router(asked) or _ALIAS.search(asked):
        return False
    return not (_is_named_in(asked, answered) or _is_named_in(answered, asked))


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
