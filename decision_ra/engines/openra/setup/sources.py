"""Where setup gets each part. A source is a URL or a local path; None is the official one."""

from dataclasses import dataclass

from decision_ra.engines.openra.setup.download import Checksum, is_url, local_path, shown
from decision_ra.errors import Refused


@dataclass(frozen=True)
class Sources:
    release: str | None = None
    sha256: str | None = None
    art: str | None = None
    art_mirrors: str | None = None
    placeholder_art: bool = False
    dotnet: str | None = None

    def pin(self) -> Checksum | None:
        return None if self.sha256 is None else Checksum.parse("sha256", self.sha256, "--sha256")

    def check(self) -> None:
        """Refuse what cannot work, before anything is downloaded."""
        given = {
            "--from": self.release,
            "--art": self.art,
            "--art-mirrors": self.art_mirrors,
            "--dotnet": self.dotnet,
        }
        for option, source in given.items():
            if source is not None and not is_url(source) and not (source and local_path(source).exists()):
                raise Refused(f"{option} '{shown(source)}' does not exist. Give a path, or an http(s) URL.")
        if (self.art is not None) + (self.art_mirrors is not None) + self.placeholder_art > 1:
            raise Refused("Give only one of --art, --art-mirrors and --placeholder-art.")
        if self.pin() and self.release and not is_url(self.release) and local_path(self.release).is_dir():
            raise Refused("--sha256 pins a file, and --from names a folder. Leave one of them out.")
