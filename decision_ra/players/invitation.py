"""The address and the code that a guest or a person joins with."""

import secrets
import shlex
import socket
from pathlib import Path

from decision_ra.players.protocol import Hosting
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.system.addresses import LOOPBACK, Address, bind, parse_address, shown_address
from decision_ra.system.files import replacing

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # Characters that look alike are left out.
_CODE_LENGTH = 20


class Invitation(Record):
    """It is saved until the game ends, so that a resumed game needs no new one."""

    code: str
    listen: Address
    advertise: Address | None

    def admits(self, code: str) -> bool:
        return secrets.compare_digest(code.strip().lower().encode(), self.code.encode())

    def command(self) -> str:
        address = shown_address(self.listen, self.advertise)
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
        choices = [earlier.listen, earlier.listen._replace(port=0)] if earlier else [Address(LOOPBACK, 0)]
    listener = bind(*choices)
    return listener, Invitation(
        code=earlier.code if earlier else "".join(secrets.choice(_ALPHABET) for _ in range(_CODE_LENGTH)),
        listen=Address(choices[0].host, listener.getsockname()[1]),
        advertise=advertise,
    )
