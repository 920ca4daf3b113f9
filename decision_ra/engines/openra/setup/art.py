"""The game's freeware art, fetched the way the release itself describes."""

from dataclasses import dataclass
from pathlib import Path

from decision_ra.engines.openra.setup.archives import unpack_chosen
from decision_ra.engines.openra.setup.download import (
    Checksum,
    Downloads,
    SourceFailure,
    is_url,
    local_path,
    shown,
)
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Notice

CREDIT = (
    "Red Alert's art and sound belong to Electronic Arts, which released the game as freeware. "
    "They are no part of OpenRA or of decision-ra."
)
_HINT = "Give the package with --art FILE_OR_URL, or play with plain shapes: --placeholder-art."
CONTENT_PATH = "Content/ra/v2"

_CATALOGUE = "mods/ra/installer/downloads.yaml"
_PACKAGE = "quickinstall"
_DESTINATION = f"^SupportDir|{CONTENT_PATH}/"
_LABEL = "art"
_LIMIT_MB = 200


@dataclass(frozen=True)
class ArtPackage:
    checksum: Checksum
    mirror_list: str
    files: dict[str, str]
    """Path in the content folder -> name in the zip."""

    def missing_from(self, content: Path) -> list[str]:
        return [name for name in self.files if not (content / name).is_file()]


def read_package(release: Path) -> ArtPackage:
    catalogue = release / _CATALOGUE
    fields = _fields_under(catalogue.read_text("utf-8-sig"), _PACKAGE) if catalogue.is_file() else {}
    files = {
        key.removeprefix(_DESTINATION): name for key, name in fields.items() if key.startswith(_DESTINATION)
    }
    if not (files and fields.get("SHA1") and fields.get("MirrorList")):
        raise ArenaError(
            f"The release's {_CATALOGUE} does not describe the art.",
            hint="Give a complete release with --from, or use --placeholder-art.",
        )
    return ArtPackage(Checksum("sha1", fields["SHA1"].lower()), fields["MirrorList"], files)


def _fields_under(text: str, section: str) -> dict[str, str]:
    """Every `key: value` at any depth of a top-level section. The file is OpenRA's own dialect, not YAML."""
    fields = {}
    inside = False
    for line in text.splitlines():
        key, colon, value = line.partition("#")[0].partition(":")
        if colon and not key[:1].isspace():
            inside = key == section
        elif colon and inside:
            fields[key.strip()] = value.strip()
    return fields


def obtain_art(
    package: ArtPackage, source: str | None, mirror_list: str | None, scratch: Path, downloads: Downloads
) -> Path:
    """A content folder that holds all of the package's files."""
    if source is not None and not is_url(source) and local_path(source).is_dir():
        return _existing_content(package, local_path(source))
    content = scratch / "content"
    try:
        if source is None:
            archive = _from_mirrors(package, mirror_list or package.mirror_list, downloads)
        else:
            archive = downloads.fetch(source, _LABEL, _LIMIT_MB, package.checksum)
        unpack_chosen(archive, content, package.files)
    except SourceFailure as failure:
        raise ArenaError(f"The art could not be installed. {failure}", hint=_HINT) from failure
    if missing := package.missing_from(content):
        raise ArenaError(f"The art package lacks {missing[0]}.", hint=_HINT)
    return content


def _existing_content(package: ArtPackage, folder: Path) -> Path:
    content = folder / CONTENT_PATH if (folder / CONTENT_PATH).is_dir() else folder
    if missing := package.missing_from(content):
        raise Refused(
            f"{folder} lacks {len(missing)} of the art's files, such as {missing[0]}.",
            hint=f"Give --art the {CONTENT_PATH} folder of an installed OpenRA, or leave it out to download.",
        )
    return content


def _from_mirrors(package: ArtPackage, mirror_list: str, downloads: Downloads) -> Path:
    if kept := downloads.kept(mirror_list, _LABEL, package.checksum):
        return kept
    # Only URLs count: a list from the network must not name this machine's files.
    mirrors = dict.fromkeys(filter(is_url, map(str.strip, downloads.read_text(mirror_list).splitlines())))
    if not mirrors:
        raise SourceFailure(f"{shown(mirror_list)} lists no mirror.")
    for mirror in mirrors:
        try:
            return downloads.fetch(mirror, _LABEL, _LIMIT_MB, package.checksum)
        except SourceFailure as failure:
            downloads.emit(Notice(str(failure), is_warning=True))
    raise SourceFailure(f"Every mirror in {shown(mirror_list)} failed.")
