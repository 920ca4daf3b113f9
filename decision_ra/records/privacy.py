"""What is private about a player or in a text, and what is shown in its place."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from decision_ra.errors import ArenaError
from decision_ra.records.config import (
    PlayerConfig,
    SeatedPlayer,
    Withheld,
    display_name,
    id_without_handicap,
    player_id,
    with_their_presets,
)
from decision_ra.records.log import Answer, Call
from decision_ra.records.model_names import PRESET_MODELS, without_folders
from decision_ra.system.secrets import KEY_VARIABLE, redact
from decision_ra.system.text import digest, one_line

P = TypeVar("P", bound=PlayerConfig)
R = TypeVar("R", bound=Answer | Call)

WITHHELD = "[withheld]"
_SHORTEST_PRIVATE = 8  # Hiding a shorter string would shred ordinary text.

_KEY = r"\bsk-or-[\w-]{8,}|\bsk-[\w-]{20,}"
_HOME = r"(?<![\w.])(?:/home/|/Users/|[A-Z]:\\+Users\\+)\w[\w.-]*"
_URL = r"\b[a-z][a-z0-9+]{1,15}://[^\s)]+"
_PATH = r"(?<![\w./~-])(?:(?:~|\.\.?)/|/[^\s/]+/|[a-z]:[\\/]|\\\\)[^\s)]+"
_IP_ADDRESS = r"(?<![\w.-])(?:\d{1,3}(?:\.\d{1,3}){3}\b|\[[\da-f]*:[\da-f]*:[\da-f:]*\])(?::\d+)?"
_LOOKS_PRIVATE = re.compile("|".join((_KEY, _URL, _PATH, _IP_ADDRESS)), re.IGNORECASE)
_SERVER_IN_A_NAME = re.compile(rf"\((?:{_IP_ADDRESS}|[\w.-]+:\d+|(?:[\w-]+\.){{2,}}[a-z]+)\)")
_SCRIPT = re.compile(r"\w[\w.-]*(?: \w[\w.-]*)*\.(?:py|js|mjs|ts|sh|rb|pl|lua|jar|exe)|[\w-]+(?:\.\w+)?")
_HOSTED_MODEL = re.compile(r"openrouter:[\w~./:-]+")
_SAMPLING = {
    *("temperature", "top_p", "top_k", "top_a", "min_p", "seed", "max_tokens", "max_completion_tokens"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty", "repeat_penalty"),
}


class PrivateStrings:
    """The strings that are known to be private for some players, and that their replies could repeat."""

    def __init__(self, players: Iterable[PlayerConfig], key_variables: Iterable[str] = ()) -> None:
        players = with_their_presets(players)
        variables = {KEY_VARIABLE, *key_variables, *(each.settings.key_variable or "" for each in players)}
        found = {os.environ.get(name, "").strip() for name in variables}
        found.update(*map(_places, players))
        # An argument such as `attack_move` is one of the game's own words, and a name is shown anyway.
        if arguments := [word for player in players for word in _arguments(player)]:
            prompts = (getattr(each, "system_prompt", None) or "" for each in players)
            shown = " ".join([*map(_name_without_spec, players), *prompts])
            found.update(word for word in arguments if word not in shown)
        found = {text for text in found if len(text) >= _SHORTEST_PRIVATE}
        # A raw reply holds them as JSON.
        found |= {json.dumps(text)[1:-1].replace("/", slash) for text in found for slash in ("/", r"\/")}
        self._known = sorted(found, key=lambda text: (-len(text), text))

    def hide(self, text: str) -> str:
        """With as many asterisks, since a briefing and a result cut what they quote at fixed lengths."""
        for known in self._known:
            text = text.replace(known, "*" * len(known))
        if any(start in text for start in ("sk-", "/home/", "Users")):  # The search is slow.
            text = re.sub(f"{_KEY}|{_HOME}", lambda match: "*" * len(match[0]), text)
        return text

    def hide_in(self, value: Any) -> Any:
        """In every string of a JSON value."""
        if isinstance(value, dict):
            return {self.hide(key): self.hide_in(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.hide_in, value))
        return self.hide(value) if isinstance(value, str) else value


def _places(player: PlayerConfig) -> Iterator[str]:
    yield player.directory or ""
    if player.base_url:
        url = urlsplit(player.base_url)
        yield from (player.base_url, url.password or "")
        yield from (host for host in (url.netloc, url.hostname or "") if not host.isalpha())
    if player.model and without_folders(player.model) != player.model:
        yield player.model
    if player.kind == "agent":
        yield from (word for word in player.command if "/" in word)
    elif player.command and "/" in player.command[0]:
        yield player.command[0]


def _arguments(player: PlayerConfig) -> Iterator[str]:
    """The words of its command and settings that could be a token. A plain word could be anyone's."""
    private_args = [value for name, value in player.settings.args.items() if name not in public_args(player)]
    text = " ".join([*player.command, *_strings_in([player.settings.extra_body, private_args])])
    words = re.findall(r"(?<![\w-])\w[\w./+@-]*\w", text)
    return (word for word in words if not (word.isalpha() and word[1:].islower()))


def public_args(player: PlayerConfig) -> dict[str, Any]:
    """Numbers, switches and models. Any other text could be a password."""

    def is_model(text: str) -> bool:
        return text in PRESET_MODELS or text in player.presets or bool(_HOSTED_MODEL.fullmatch(text))

    return {
        name: value
        for name, value in player.settings.args.items()
        if isinstance(value, int | float) or (isinstance(value, str) and is_model(value))
    }


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


def public_text(text: str, players: Iterable[PlayerConfig] = ()) -> str:
    """For a label or a message: without URLs, paths, IP addresses, keys and those players' private parts."""
    return PrivateStrings(players).hide(_LOOKS_PRIVATE.sub(WITHHELD, text))


def public_reason(error: ArenaError, players: Iterable[PlayerConfig] = ()) -> str:
    """For a file. The command that continues a run is left to `decision-ra status`."""
    return public_text(one_line(redact(f"{error.message} {error.hint}")), players)


def public_model(model: str, asked: str | None = None) -> str:
    return _LOOKS_PRIVATE.sub(WITHHELD, without_folders(model, asked))


def public_spec(spec: str) -> str:
    kind, _, rest = spec.partition(":")
    if kind == "agent" and rest:
        return f"agent:{WITHHELD}"
    if kind == "python" and rest:
        return f"python:{rest.rpartition(':')[2]}"
    if kind == "local" and rest:
        return f"local:{public_model(re.split('@https?://', rest)[0])}"
    return spec


def public_name(player: PlayerConfig) -> str:
    """A name is chosen to be shown, so it loses only what is known to be private."""
    return PrivateStrings([player]).hide(_name_without_spec(player))


def server_tag(host: str) -> str:
    """It tells two servers apart without naming either."""
    return f"server {digest(f'({host})')[:4]}"


def public_facts(reply: R, player: PlayerConfig) -> R:
    """With what a server or a process said about a reply made public. The player's own words stay."""
    changes = {}
    if reply.model:
        changes["model"] = public_model(reply.model, player.model)
    if reply.provider:
        changes["provider"] = public_text(reply.provider)
    name = "detail" if isinstance(reply, Call) else "error_detail"
    if reply.error in ("provider", "abandoned", "crash", "timeout") and getattr(reply, name):
        changes[name] = public_text(getattr(reply, name), [player])
    return cast(R, reply.model_copy(update=changes)) if changes else reply


def public_player(player: P, private: PrivateStrings | None = None) -> P:
    """The same player to ratings, without its command, folder, address and key variable."""
    private = private or PrivateStrings([player])
    settings = player.settings
    sampling = {k: v for k, v in settings.extra_body.items() if k in _SAMPLING and isinstance(v, int | float)}
    prompts = private.hide_in({"prompt": settings.prompt, "system_prompt": settings.system_prompt})
    presets = {name: public_player(preset, private) for name, preset in player.presets.items()}
    args = public_args(player)
    model = public_model(player.model) if player.model and player.kind == "local" else player.model
    name = public_name(player)
    is_left_out = {
        "command": bool(player.command),
        "address": bool(player.base_url),
        "model path": model != player.model,
        "extra_body": sampling != settings.extra_body,
        "prompt": any(text != getattr(settings, name) for name, text in prompts.items()),
        "args": args != settings.args,
    }
    parts = tuple(part for part, is_gone in is_left_out.items() if is_gone)
    update: dict[str, object] = {
        "spec": public_spec(player.spec),
        "name": name,
        "model": model,
        "base_url": None,
        "command": (),
        "directory": None,
        "settings": settings.model_copy(
            update=prompts | {"key_variable": None, "extra_body": sampling, "args": args}
        ),
        "presets": presets,
    }
    if player.withheld:
        parts = tuple(dict.fromkeys([*player.withheld.parts, *parts]))
    if parts or name != player.name:
        hashes = {"identity_hash": player.identity_hash(), "player_id": id_without_handicap(player)}
        update["withheld"] = Withheld(parts=parts, **hashes)
    if isinstance(player, SeatedPlayer) and player.system_prompt:
        update["system_prompt"] = system_prompt = private.hide(player.system_prompt)
        if player.system_prompt_hash == digest(player.system_prompt):  # A wrong hash stays wrong.
            update["system_prompt_hash"] = digest(system_prompt)
    return player.model_copy(update=update)


def _name_without_spec(player: PlayerConfig) -> str:
    """A default name is made from the spec. Stored tournaments added a spec or server to names that clash."""
    if not player.command and player.kind != "local":
        return player.name
    name, short_id = player.name, f"({player_id(player)[:6]})"
    if player.command and ":" in player.spec:
        name = name.replace(f"({one_line(player.spec, 60)})", short_id)
    if player.kind == "agent":
        for word in player.command:
            if "@" in word or "://" in word or not _SCRIPT.fullmatch(PurePath(word).name):
                stem = re.escape(display_name(PurePath(word).stem))
                name = re.sub(rf"^{stem}(?= \(|$)", "agent", name) if stem else name
    if player.kind == "local" and (model := player.model):
        short = public_model(model)
        if short != model:
            name = name.replace(display_name(model), display_name(short))
            name = name.replace(f"({one_line(model, 60)})", short_id)
        servers = [each for each in _SERVER_IN_A_NAME.findall(name) if each != f"({short})"]
        if player.base_url:
            servers.append(f"({urlsplit(player.base_url).netloc})")
        for server in servers:  # Players on two servers can have one id.
            name = name.replace(server, f"({server_tag(server[1:-1])})")
    return name
