"""Styles and scripts as text to put inside a page, since a page that opens from disk cannot import a file."""

import re
from pathlib import Path

from markupsafe import Markup

_STYLES = Path(__file__).with_name("styles")
_SCRIPTS = Path(__file__).with_name("scripts")
_IMPORT = re.compile(r'^import (?:\{(?:\s*\w+\s*,)*\s*\w*\s*\} from )?"(\.[\w./-]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async|class|const|function|let)\b)", re.MULTILINE)


def styles(*names: str) -> Markup:
    return Markup("\n".join((_STYLES / name).read_text(encoding="utf-8") for name in names))


def script(name: str) -> Markup:
    """A module and all that it imports, joined into one in the order in which a browser would run them.

    So no import can be renamed, and no two modules of a page can have the same name at their top level.
    """
    seen: set[Path] = set()

    def joined(path: Path) -> str:
        if path in seen:
            return ""
        seen.add(path)
        source = path.read_text(encoding="utf-8")
        body = _EXPORT.sub("", _IMPORT.sub("", source))
        if other := re.search(r"^(?:import|export)\b.*", body, re.MULTILINE):
            raise ValueError(f"{path.name} can only import names and export declarations: {other[0]}")
        return "".join(joined((path.parent / each).resolve()) for each in _IMPORT.findall(source)) + body

    return Markup(joined((_SCRIPTS / name).resolve()))
