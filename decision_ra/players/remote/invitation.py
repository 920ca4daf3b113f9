"""Where a guest joins, and with what code. It is kept until the game ends, so a resume needs no new one."""

import secrets
import shlex
import socket
from contextlib import suppress
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.players.protocol import Hosting
from decision_ra.players.remote.address import LOOPBACK, Address, parse_address
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.system.files import replacing

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Without those that look alike.
_CODE_LENGTH = 20


class Invitation(Record):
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


def open_door(hosting: Hosting, saved: Path) -> tuple[socket.socket, Invitation]:
    """Bind the port: the one asked for, else the one of the earlier run, else any."""
    earlier = read_record(saved, Invitation) if saved.exists() else None
    advertise = earlier and earlier.advertise
    if hosting.advertise is not None:
        advertise = parse_address(hosting.advertise, "--advertise")
    if hosting.listen is not None:
        choices = [parse_address(hosting.listen, "--listen")]
    else:
        choices = [earlier.listen, earlier.listen._replace(port=0)] if earlier else [Address(LOOPBACK, 0)]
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
            f"Cannot listen on {choices[-1]}: {error.strerror}. Give --listen an address of this machine, "
            "with a free port or none."
        ) from None
