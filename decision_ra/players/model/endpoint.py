"""Where a model's requests go, and the one key that may go with them."""

import os
import re
from dataclasses import dataclass, field

from decision_ra.errors import Refused
from decision_ra.players.specs import clean_base_url
from decision_ra.records.config import PlayerConfig
from decision_ra.system.secrets import KEY_VARIABLE, keep_secret

BASE_URL_VARIABLE = "OPENROUTER_BASE_URL"
DEFAULT_BASE_URL = "https://openrouter.ai/api/v1"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    is_openrouter: bool
    key_variable: str | None
    key: str | None = field(repr=False)

    @property
    def label(self) -> str:
        return "OpenRouter" if self.is_openrouter else self.base_url

    @property
    def key_advice(self) -> str:
        if self.key_variable:
            return f"Put a valid key in {self.key_variable}."
        return "Put its key in an environment variable, and name that as key_variable in a roster."

    def headers(self) -> dict[str, str]:
        headers = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "decision-ra",
        }
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        if self.is_openrouter:
            headers["X-OpenRouter-Title"] = "decision-ra"
        return headers


def endpoint_for(config: PlayerConfig) -> Endpoint:
    variable = config.settings.key_variable
    if config.kind == "openrouter":
        variable = variable or KEY_VARIABLE
        url = clean_base_url(
            os.environ.get(BASE_URL_VARIABLE, "").strip() or DEFAULT_BASE_URL, BASE_URL_VARIABLE
        )
        return Endpoint(url, True, variable, _key(variable, config))
    key = _key(variable, config) if variable else None
    if key and (key == os.environ.get(KEY_VARIABLE, "").strip() or key.startswith("sk-or-")):
        raise Refused(
            f"{variable} holds an OpenRouter key, which a local server never gets. "
            f"Give {config.name} the server's own key, or play it as openrouter:{config.model}."
        )
    return Endpoint(clean_base_url(config.base_url or "", f"The URL of {config.name}"), False, variable, key)


def _key(variable: str, config: PlayerConfig) -> str:
    key = os.environ.get(variable, "").strip()
    keep_secret(key)
    if not key:
        raise Refused(
            f"{config.name} needs a key, and {variable} is not set. Export it, or put {variable}=... in "
            "a .env file in this folder. The cpu:* and script:* players need no key."
        )
    if not re.fullmatch(r"""[^\s"'\\]+""", key) or not key.isascii() or not key.isprintable():
        raise Refused(f"{variable} holds spaces, quotes or other characters that no key has. Copy it again.")
    return key
