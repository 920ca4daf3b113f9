"""The address and the code that a guest joins with."""

import secrets
import shlex
import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from decision_ra.errors import Refused
from decision_ra.players.protocol import Hosting
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.system.files import replacing
from decision_ra.system.text import one_line

_LOOPBACK = "127.0.0.1"
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Characters that look alike are left out.
_CODE_LENGTH = 20


class Address(NamedTuple):
    host: str
    port: int
    """0 when none was given."""

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, what: str) -> Address:
    """Accepts HOST:PORT, HOST, PORT and [IPV6]:PORT. `what` names the value in an error."""
    clean = text.strip()
    if clean.count(":") > 1 and "[" not in clean and "/" not in clean:
        clean = f"[{clean}]"
    try:
        parts = urlsplit(f"//:{clean}" if clean.isdigit() else f"//{clean}")
        host = parts.hostname or _LOOPBACK
        if clean and not parts.path and not parts.username and host.encode("idna") and " " not in host:
            return Address(host, parts.port or 0)
    except ValueError:
        pass
    raise Refused(f"{what} is {one_line(text, 60)!r}.", hint="Give HOST:PORT, with a port from 1 to 65535.")


class Invitation(Record):
    """It is saved until the game ends, so that a resumed game needs no new one."""

    code: str
    listen: Address
    advertise: Address | None

    def admits(self, code: str) -> bool:
        return secrets.compare_digest(code.strip().lower().encode(), self.code.encode())

    def command(self) -> str:
        host = socket.gethostname() if self.listen.host in ("0.0.0.0", "::") else self.listen.host
        shown = self.advertise or Address(host, 0)
        address = Address(shown.host, shown.port or self.listen.port)
        return f"decision-ra join {shlex.quote(str(address))} --code {self.code} --as SPEC"

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            scratch.touch(mode=0o600)
            scratch.write_text(self.model_dump_json(), encoding="utf-8")


def listen(hosting: Hosting, saved: Path) -> tuple[socket.socket, Invitation]:
    """Bind the port that was asked for, or else the earlier run's, or else any free one."""
    earlier = read_record(saved, Invitation) if saved.exists() else None
    advertise = earlier and earlier.advertise
    if hosting.advertise is not None:
        advertise = parse_address(hosting.advertise, "--advertise")
    if hosting.listen is not None:
        choices = [parse_address(hosting.listen, "--listen")]
    else:
        choices = [earlier.listen, earlier.listen._replace(port=0)] if earlier else [Address(_LOOPBACK, 0)]
    listener = _bind(choices)
    return listener, Invitation(
        code=earlier.code if earlier else "".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH)),
        listen=Address(choices[0].host, listener.getsockname()[1]),
        advertise=advertise,
    )


def _bind(choices: list[Address]) -> socket.socket:
    family = socket.AF_INET6 if ":" in choices[0].host else socket.AF_INET
    for address in choices[:-1]:
        with suppress(OSError):
            return socket.create_server(address, family=family)
    try:
        return socket.create_server(choices[-1], family=family)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {choices[-1]}: {error.strerror}.",
            hint="Give --listen an address of this machine, with a free port or no port.",
        ) from None
