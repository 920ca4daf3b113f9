"""HOST:PORT as people type it."""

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
    """Takes HOST:PORT, HOST, PORT and [IPV6]:PORT."""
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
    raise Refused(f"{what} is {one_line(text, 60)!r}. Give HOST:PORT, with a port from 1 to 65535.")
