import hashlib
from functools import cache
from pathlib import Path

VERSION = "0.3.0"


@cache
def code_hash() -> str:
    """The key of every cache. Unlike the version, it changes with any change to the code or the pages."""
    root, found = Path(__file__).parent, hashlib.sha256()
    for path in sorted(root.rglob("*")):
        if path.suffix in (".py", ".html", ".css", ".js", ".json", ".txt"):
            found.update(path.read_bytes())
    return found.hexdigest()[:16]
