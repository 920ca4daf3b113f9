"""Player specs: the text after --a or --b, which is a preset or KIND:DETAILS."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath
from typing import get_args
from urllib.parse import urlsplit, urlunsplit

from decision_ra.errors import Refused
from decision_ra.game.setup import CpuLevel
from decision_ra.players.source import source_text, with_source_hash
from decision_ra.records.config import PlayerConfig, display_name
from decision_ra.records.model_names import PRESET_MODELS
from decision_ra.system.secrets import redact
from decision_ra.system.text import nearest, one_line, well_formed

MAX_SPEC_LENGTH = 20_000
CPU_LEVELS: tuple[CpuLevel, ...] = get_args(CpuLevel)

Roster = Mapping[str, PlayerConfig]
"""Presets by their lower-case name."""

PRESETS: Roster = {
    preset: PlayerConfig(kind="openrouter", spec=preset, name=name, model=model)
    for preset, (name, model) in PRESET_MODELS.items()
}

_FORMS = "openrouter:MODEL, local:MODEL@URL, cpu:LEVEL, script:NAME, agent:COMMAND, python:FILE:CLASS"
_PLACEHOLDER = re.compile(r"\{\{[^{}\"':]{1,80}\}\}")
_MODEL_ID = re.compile(r"[^\s\"'<>]{1,200}")
_LOCAL = re.compile(r"(.*?)@\s*(https?://.*)", re.IGNORECASE)
_UP_TO_AN_UNQUOTED_BAR = re.compile(r"""(?:[^|'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*+(?=\|)""", re.DOTALL)
_QUOTED_WORD = re.compile(r"""["']([\w.-]+)(?=["'])""")
_CREDENTIALS = re.compile(r"(?<=//)\S*@|\?\S+|\bsk-[\w-]{8,}|(?<=[\s:])(?:-|\w+=).*", re.DOTALL)


def parse_spec(text: str, roster: Roster) -> PlayerConfig:
    _check_text(text)
    spec, name = _split_off_name(text.strip())
    prefix, colon, rest = spec.partition(":")
    prefix = prefix.strip().lower()
    if colon and prefix in _PARSERS:
        player = with_presets(with_source_hash(_PARSERS[prefix](rest.strip())), roster)
    elif not colon and prefix == "remote":
        player = PlayerConfig(kind="remote", spec="remote", name="remote")
    elif not colon and prefix in roster:
        player = roster[prefix]
    elif not colon and prefix == "human":
        player = _human("")
    else:
        raise _unknown_player(spec.strip(), roster)
    return player.model_copy(update={"name": display_name(name) or display_name(player.name)})


def with_presets(player: PlayerConfig, roster: Roster) -> PlayerConfig:
    """A Python class keeps the presets that its args or its source name, and needs no roster later."""
    models = {
        name: each for name, each in roster.items() if each.traits.is_model and each != PRESETS.get(name)
    }
    if not (models and player.traits.in_process):
        return player
    quoted = set(_QUOTED_WORD.findall(f"{player.settings.args} {source_text(player)}".lower()))
    return player.model_copy(
        update={"presets": {name: models[name] for name in sorted(quoted & set(models))}}
    )


def clean_base_url(text: str, what: str) -> str:
    """`what` names the URL in errors, which never repeat it: it may hold a password."""
    text = text.strip()
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        (url.hostname or "").encode("idna")
    except ValueError:
        usable = False
    if not usable or " " in text or not text.isprintable():
        raise Refused(f"{what} is not a web address.", hint="Write it like http://localhost:11434/v1")
    if "@" in text or url.query or url.fragment:
        raise Refused(
            f"{what} must not hold a user, a password or a query, since it is recorded with the game.",
            hint="Put the server's key in an environment variable, and name it as key_variable in a roster.",
        )
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return urlunsplit((url.scheme, url.netloc.lower(), path, "", ""))


def _check_text(text: str) -> None:
    if len(text) > MAX_SPEC_LENGTH:
        raise Refused(f"A player spec has at most {MAX_SPEC_LENGTH:,} characters.", hint="Shorten it.")
    if placeholder := _PLACEHOLDER.search(text):
        raise Refused(
            f"The placeholder {one_line(placeholder[0])} was never filled in.",
            hint="Put a player in its place, such as sonnet5 or cpu:normal.",
        )
    if redact(text) != text or "sk-or-v1-" in text:
        raise Refused(
            "A player spec holds an API key, and specs are recorded.", hint="Keep keys in the environment."
        )


def _split_off_name(text: str) -> tuple[str, str]:
    if text.partition(":")[0].strip().lower() != "agent":
        spec, _, name = text.partition("|")
        return spec, name
    command = _UP_TO_AN_UNQUOTED_BAR.match(text)
    return (command[0], text[command.end() + 1 :]) if command else (text, "")


def _openrouter(model: str) -> PlayerConfig:
    if not _MODEL_ID.fullmatch(model) or not model.isprintable() or "://" in model:
        raise Refused(
            f"{_shown('openrouter:' + model)} names no model.",
            hint="Write it like openrouter:anthropic/claude-sonnet-5, with any display name after a |",
        )
    return PlayerConfig(kind="openrouter", spec=f"openrouter:{model}", name=model, model=model)


def _local(text: str) -> PlayerConfig:
    parts = _LOCAL.fullmatch(text)
    model = parts[1].strip() if parts else ""
    if not parts or not model or not model.isprintable():
        raise Refused(
            "A local player needs a model and its server's URL, with http:// or https://.",
            hint="Write it like local:llama3.2@http://localhost:11434/v1",
        )
    url = clean_base_url(parts[2], f"The URL of {_shown('local:' + model)}")
    name = PurePath(model).name if model.startswith("/") else model
    return PlayerConfig(
        kind="local", spec=f"local:{model}@{url}", name=name or model, model=model, base_url=url
    )


def _cpu(text: str) -> PlayerConfig:
    for level in CPU_LEVELS:
        if text.lower() == level:
            return PlayerConfig(kind="cpu", spec=f"cpu:{level}", name=f"cpu:{level}", level=level)
    raise _unknown_choice("cpu", text, CPU_LEVELS)


def _script(text: str) -> PlayerConfig:
    script = text.lower()
    if script not in _scripts():
        raise _unknown_choice("script", text, _scripts())
    return PlayerConfig(kind="script", spec=f"script:{script}", name=f"script:{script}", script=script)


def _scripts() -> tuple[str, ...]:
    from decision_ra.players.script import SCRIPTS

    return tuple(SCRIPTS)


def _agent(text: str) -> PlayerConfig:
    try:
        command = shlex.split(text)
    except ValueError as error:
        raise Refused(
            f"The command after agent: cannot be split into words: {error}.",
            hint="Check its quotes.",
        ) from None
    if not command or not command[0] or "\0" in text or well_formed(text) != text:
        raise Refused(
            "An agent needs a command in plain text.", hint='Write it like "agent:python my_agent.py".'
        )
    files = [word for word in command if re.fullmatch(r"[^-\n][^\n=]*\.[A-Za-z]{1,4}", word)]
    name = PurePath((files or command)[0]).stem or "agent"
    return PlayerConfig(kind="agent", spec=f"agent:{shlex.join(command)}", name=name, command=tuple(command))


def _human(name: str) -> PlayerConfig:
    return PlayerConfig(kind="human", spec="human", name=display_name(name) or "Human")


def _python(text: str) -> PlayerConfig:
    target, _, class_name = (part.strip() for part in text.rpartition(":"))
    if not target or not target.isprintable() or not class_name.isidentifier():
        raise Refused(
            "A Python player needs a file or module and a class.", hint="Write it like python:my_bot.py:MyBot"
        )
    spec = f"python:{target}:{class_name}"
    return PlayerConfig(kind="python", spec=spec, name=class_name, command=(target, class_name))


_PARSERS: dict[str, Callable[[str], PlayerConfig]] = {
    "openrouter": _openrouter,
    "local": _local,
    "cpu": _cpu,
    "script": _script,
    "agent": _agent,
    "python": _python,
    "human": _human,
}


def _unknown_choice(kind: str, text: str, choices: Iterable[str]) -> Refused:
    near = nearest(text, choices, 1)
    suggestion = f"Did you mean {kind}:{near[0]}? " if near else ""
    problem = f"There is no player {_shown(f'{kind}:{text}')}."
    return Refused(problem, hint=f"{suggestion}Choose from {', '.join(choices)}.")


def _unknown_player(spec: str, roster: Roster) -> Refused:
    problem = f"There is no player {_shown(spec)}." if spec else "A player spec is empty."
    guess = _guess(spec, roster)
    suggestion = f"Did you mean {_shown(guess)}? " if guess else ""
    return Refused(
        problem, hint=f"{suggestion}Give a preset ({', '.join(roster)}) or one of {_FORMS}, human, remote."
    )


def _guess(spec: str, roster: Roster) -> str | None:
    prefix, colon, rest = spec.partition(":")
    if "@" in prefix and _LOCAL.fullmatch(spec):
        return f"local:{spec}"
    if "/" in prefix:
        return f"openrouter:{spec}"
    if colon and (near := nearest(prefix, _PARSERS, 1)):
        return f"{near[0]}:{rest}"
    meanings = {"remote": "remote", "human": "human"}
    for kind, choices in (("cpu", CPU_LEVELS), ("script", _scripts())):
        meanings |= {word: f"{kind}:{choice}" for choice in choices for word in (choice, f"{kind}:{choice}")}
    for preset, player in roster.items():
        meanings |= {player.name: preset, preset: preset}
    near = nearest(spec, meanings, 1)
    return meanings[near[0]] if near else None


def _shown(text: str) -> str:
    return f"'{one_line(_CREDENTIALS.sub('…', text[:1000]), 80)}'"
