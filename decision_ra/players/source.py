"""Which version of a program plays: a hash of its source files. Nothing here runs or imports it.

Data files do not count, since the program may write them. Nor do the files that it imports.
"""

import ast
import hashlib
import importlib.util
import inspect
import os
import re
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from itertools import pairwise
from pathlib import Path

from decision_ra.records.config import PlayerConfig
from decision_ra.system.text import digest

_CODE = re.compile(
    r".+\.(py[cwz]?|[cm]?[jt]s|(ba|z)?sh|ps1|rb|pl|php|lua|r|jl|go|java|kts|jar|cs|dll|exe|exs|hs|swift|wasm)",
    re.IGNORECASE,
)
_PYTHON = re.compile(r"(python|pypy)[\d.]*(\.exe)?")
_LAUNCHER = re.compile(
    rf"{_PYTHON.pattern}|(uvx?|node|npx|deno|bun|(ba|da|z)?sh|ruby|perl|java|dotnet|env|docker|ssh)(\.exe)?"
)
_STARTS_A_MATCH = ("play_match", "play_match_async")


def source_hash(player: PlayerConfig) -> str | None:
    """Of the files that its command names, as they are now. None if there are none."""
    hashes = [each for each in map(_file_hash, _files(player)) if each]
    return digest(" ".join(hashes)) if hashes else None


def source_text(player: PlayerConfig) -> str:
    with suppress(OSError, ValueError):
        return "\n".join(path.read_text("utf-8", "replace") for path in _files(player))
    return ""


def _files(player: PlayerConfig) -> list[Path]:
    if not player.command:
        return []
    folder, target = player.working_folder(), player.command[0]
    if not player.traits.in_process:
        return _agent_files(player.command, folder)
    return [folder / target] if target.endswith(".py") else _module_files(target, folder)


def with_source_hash(player: PlayerConfig) -> PlayerConfig:
    return player.with_source(source_hash(player))


def has_changed(player: PlayerConfig) -> bool:
    """False unless both its recorded version and the present one are known."""
    return player.source_hash is not None and source_hash(player) not in (None, player.source_hash)


@cache  # A class stays as it was loaded, whatever becomes of its file.
def class_source_hash(kind: type) -> str | None:
    """Of its file without the calls that start a match, which gain `resume=True` or another seed."""
    with suppress(OSError, TypeError, ValueError, SyntaxError):
        source = text = importlib.util.decode_source(Path(inspect.getfile(kind)).read_bytes())
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _STARTS_A_MATCH:
                text = text.replace(ast.get_source_segment(source, node) or "", "")
        return digest(text)
    return None


def _agent_files(command: tuple[str, ...], folder: Path) -> list[Path]:
    program, *arguments = command
    # A script may also be named as in `--bot=bot.py` and `sh -c "python bot.py"`.
    words = dict.fromkeys(word for each in arguments for word in (each, *re.split(r"[\s=;]+", each)))
    files = [folder / word for word in words if _is_script(folder / word)]
    if any(_PYTHON.fullmatch(Path(word).name) for word in command):
        modules = (name for flag, name in pairwise(command) if flag == "-m")
        files += [file for name in modules for file in _module_files(name, folder, is_installed=False)]
    is_own = os.sep in program and not _LAUNCHER.fullmatch(Path(program).name)
    return [folder / program, *files] if is_own and (_CODE.fullmatch(program) or not files) else files


def _is_script(path: Path) -> bool:
    with suppress(OSError, ValueError):
        if path.is_file() and not _LAUNCHER.fullmatch(path.name):
            with path.open("rb") as file:
                return bool(_CODE.fullmatch(path.name)) or file.read(2) == b"#!"
    return False


def _module_files(name: str, folder: Path, *, is_installed: bool = True) -> list[Path]:
    """A package's are all that it holds. `is_installed` says that this Python will import it."""
    top, *parts = name.split(".")
    with suppress(ImportError, OSError, ValueError):
        spec = importlib.util.find_spec(top) if is_installed else None
        if not (spec and spec.origin):
            spec = PathFinder.find_spec(top, [str(folder)]) or spec
        if spec is None:
            return []
        if spec.submodule_search_locations is None:
            return [Path(spec.origin or "")]
        for root in spec.submodule_search_locations:
            path = Path(root, *parts)
            if files := sorted(path.rglob("*.py")) or list(path.parent.glob(f"{path.name}.py")):
                return files
    return []


def _file_hash(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None
