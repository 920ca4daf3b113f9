"""setup.json: which release file an install came from."""

from pathlib import Path

from decision_ra.records import Record


class Receipt(Record):
    release: str
    sha256: str | None
    """None for a release that came as a folder."""
    pinned: bool


def receipt_path(install_root: Path) -> Path:
    return install_root / "setup.json"
