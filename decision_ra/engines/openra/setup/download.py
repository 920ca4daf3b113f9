"""Turning a source, which is a URL or a local path, into a checked file."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import httpx

from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit, Notice, Progress, ignore
from decision_ra.system.files import replacing
from decision_ra.system.text import digest, one_line

_TIMEOUT = httpx.Timeout(60, connect=15)
_MEGABYTE = 2**20


class SourceFailure(ArenaError):
    """One source did not give the right file. Another one might."""


@dataclass(frozen=True)
class Checksum:
    algorithm: str
    value: str

    @classmethod
    def parse(cls, algorithm: str, text: str, option: str) -> "Checksum":
        value = text.strip().lower()
        digits = hashlib.new(algorithm).digest_size * 2
        if len(value) != digits or value.strip("0123456789abcdef"):
            raise Refused(f"{option} takes {digits} hexadecimal digits, as {algorithm}sum prints them.")
        return cls(algorithm, value)

    def check(self, file: Path, source: str) -> None:
        found = hash_file(file, self.algorithm)
        if found != self.value:
            name = self.algorithm.upper().replace("SHA", "SHA-")
            raise SourceFailure(f"{shown(source)} has the {name} {found}, not {self.value}.")


def hash_file(file: Path, algorithm: str) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, algorithm).hexdigest()


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def local_path(source: str) -> Path:
    if source.startswith("file://"):
        return Path(unquote(source.removeprefix("file://")))
    return Path(os.path.expanduser(source)).absolute()  # noqa: PTH111 - pathlib raises on an unknown user


def shown(source: str) -> str:
    """Without the password or token that a URL may carry."""
    if is_url(source):
        scheme, _, rest = source.partition("?")[0].partition("://")
        host, slash, path = rest.partition("/")
        source = f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"
    return one_line(source, 300)


class Downloads:
    """A folder of complete downloads, so that a second run need not fetch them again."""

    def __init__(self, folder: Path, emit: Emit) -> None:
        self._folder = folder
        self.emit = emit

    def fetch(self, source: str, label: str, limit_mb: int, checksum: Checksum | None = None) -> Path:
        if not is_url(source):
            file = local_path(source)
            if checksum:
                checksum.check(file, source)
            return file
        if kept := self.kept(source, label, checksum):
            return kept
        self.emit(Notice(f"Downloading the {label} from {shown(source)}"))
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._path(source, checksum)
        with replacing(file) as scratch:
            _download(source, scratch, limit_mb, self.emit, f"  {label}")
            if checksum:
                checksum.check(scratch, source)
        return file

    def read_text(self, source: str) -> str:
        """A small file that may change, and so is never kept."""
        if not is_url(source):
            return local_path(source).read_text("utf-8-sig", errors="replace")
        self._folder.mkdir(parents=True, exist_ok=True)
        file = self._path(source, None)
        try:
            _download(source, file, 1)
            return file.read_text("utf-8-sig", errors="replace")
        finally:
            file.unlink(missing_ok=True)

    def kept(self, source: str, label: str, checksum: Checksum | None) -> Path | None:
        file = self._path(source, checksum)
        if file.is_file() and (checksum is None or hash_file(file, checksum.algorithm) == checksum.value):
            self.emit(Notice(f"Using the {label} downloaded earlier"))
            return file
        return None

    def forget(self, file: Path) -> None:
        """Delete it if it is one of ours. A user's own file stays."""
        if file.parent == self._folder:
            file.unlink(missing_ok=True)

    def _path(self, source: str, checksum: Checksum | None) -> Path:
        # A file with a known checksum is the same from every mirror.
        return self._folder / digest(checksum.value if checksum else source)


def _download(url: str, file: Path, limit_mb: int, emit: Emit = ignore, label: str = "") -> None:
    failed = f"Could not download {shown(url)}"
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT) as response:
            if response.status_code != httpx.codes.OK:
                raise SourceFailure(f"{failed}: the server answered {response.status_code}.")
            total = int(response.headers.get("content-length", 0))
            with file.open("wb") as output:
                for chunk in response.iter_bytes():
                    output.write(chunk)
                    if max(total, output.tell()) > limit_mb * _MEGABYTE:
                        raise SourceFailure(f"{failed}: it is larger than {limit_mb} MB.")
                    emit(Progress(label, response.num_bytes_downloaded, total))
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        reason = one_line(str(error), 200).rstrip(".") or type(error).__name__
        raise SourceFailure(f"{failed}: {reason}.") from error
