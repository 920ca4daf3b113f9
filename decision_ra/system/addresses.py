"""Where a server of ours listens, and what others are told to connect to."""

import socket
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from decision_ra.errors import Refused
from decision_ra.system.text import one_line

LOOPBACK = "127.0.0.1"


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
        host = parts.hostname or LOOPBACK
        if clean and not parts.path and not parts.username and host.encode("idna") and " " not in host:
            return Address(host, parts.port or 0)
    except ValueError:
        pass
    raise Refused(f"{what} is {one_line(text, 60)!r}.", hint="Give HOST:PORT, with a port from 1 to 65535.")


def shown_address(listen: Address, advertise: Address | None) -> Address:
    host = socket.gethostname() if listen.host in ("0.0.0.0", "::") else listen.host
    shown = advertise or Address(host, 0)
    return Address(shown.host, shown.port or listen.port)


def bind(*choices: Address) -> socket.socket:
    """To the first that is free."""
    family = socket.AF_INET6 if ":" in choices[0].host else socket.AF_INET
    for address in choices[:-1]:
        with suppress(OSError):
            return socket.create_server(address, family=family)
    try:
        return socket.create_server(choices[-1], family=family)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {choices[-1]}: {error.strerror}.",
            hint="Give an address of this machine, with a free port or no port.",
        ) from None
