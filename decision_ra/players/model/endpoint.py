"""Where a model's requests go, the key that goes with them, and how many may run at once."""

import asyncio
import os
import random
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from filelock import BaseFileLock, FileLock, Timeout

from decision_ra.errors import Refused
from decision_ra.players.protocol import CallLimit
from decision_ra.players.specs import clean_base_url
from decision_ra.records.config import PlayerConfig
from decision_ra.system.environment import hidden_value_note
from decision_ra.system.secrets import KEY_VARIABLE, keep_secret
from decision_ra.system.text import digest

BASE_URL_VARIABLE = "OPENROUTER_BASE_URL"
DEFAULT_BASE_URL = "https://openrouter.ai/api/v1"
_POLL_S = 0.02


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
    def key_hint(self) -> str:
        if self.key_variable:
            return self.with_key_source(f"Put a valid key in {self.key_variable}.")
        return "Put its key in an environment variable, and name it as key_variable in a roster."

    def with_key_source(self, hint: str) -> str:
        """Says first if the key in use is not the one that the user may have in mind."""
        note = hidden_value_note(self.key_variable) if self.key_variable else None
        return f"{note} {hint}" if note else hint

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
            f"{variable} holds an OpenRouter key, which a local server never gets.",
            hint=f"Give {config.name} the server's own key, or play it as openrouter:{config.model}.",
        )
    return Endpoint(clean_base_url(config.base_url or "", f"The URL of {config.name}"), False, variable, key)


def _key(variable: str, config: PlayerConfig) -> str:
    key = os.environ.get(variable, "").strip()
    keep_secret(key)
    if not key:
        raise Refused(
            f"{config.name} needs a key, and {variable} is not set.",
            hint=hidden_value_note(variable)
            or f"Export it, or put {variable}=... in a .env file in this folder. "
            "The cpu:* and script:* players need no key.",
        )
    if not re.fullmatch(r"""[^\s"'\\]+""", key) or not key.isascii() or not key.isprintable():
        raise Refused(
            f"{variable} holds spaces, quotes or other characters that no key has.",
            hint=hidden_value_note(variable) or "Copy it again.",
        )
    return key


@asynccontextmanager
async def call_slot(limit: CallLimit | None, provider: str) -> AsyncIterator[None]:
    """Wait for a free slot and hold it. Slots are file locks, which a process that dies gives up."""
    if limit is None:
        yield
        return
    limit.folder.mkdir(parents=True, exist_ok=True)
    queue, *slots = (
        FileLock(limit.folder / f"{digest(provider)}-{name}.lock", thread_local=False)
        for name in ("queue", *range(limit.calls))
    )
    # Only the head of the queue may take a slot, so that nobody overtakes those who are waiting.
    await _acquire_one([queue])
    try:
        slot = await _acquire_one(slots)
    finally:
        queue.release()
    try:
        yield
    finally:
        slot.release()


async def _acquire_one(locks: Sequence[BaseFileLock]) -> BaseFileLock:
    while True:
        for lock in locks:
            with suppress(Timeout):
                lock.acquire(blocking=False)
                return lock
        await asyncio.sleep(_POLL_S * random.uniform(0.5, 1.5))
