"""The machines that the official release runs on."""

import platform

from decision_ra.errors import Refused


def unsupported_host() -> str | None:
    """This machine's name for itself, unless it is Linux x86-64 with glibc."""
    name = f"{platform.system()} {platform.machine()}"
    if name.lower() not in ("linux x86_64", "linux amd64"):
        return name
    return None if platform.libc_ver()[0] == "glibc" else f"{name} without glibc"


def require_supported_host() -> None:
    if host := unsupported_host():
        raise Refused(
            f"OpenRA can be set up only on Linux x86-64, and this is {host}. Play on the built-in engine "
            "(run-match --engine lite), or on OpenRA in the container image (snapshot/Dockerfile)."
        )
