"""Where a site's visitors can get decision-ra. An address is in the form that pip takes."""

import json
import re
import shlex
import subprocess
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from decision_ra.errors import Refused

PACKAGE = Path(__file__).resolve().parents[1]
_PUBLIC_HOSTS = ("github.com", "gitlab.com", "codeberg.org", "bitbucket.org")
"""Any other may be a company's own, so it is published only when it is given."""
_ADDRESS = re.compile(r"(?:git\+)?(https://((?:[a-z0-9-]+\.)+[a-z]{2,})(?::\d+)?/[\w.~%+/@-]+)", re.A | re.I)
_LOCAL_ENDINGS = (".local", ".localhost", ".localdomain", ".internal", ".lan", ".home", ".corp", ".arpa")
_REMOTE = re.compile(r"(?:(?:https?|ssh|git)://)?(?:[^/]*@)?([\w.-]+)(?::\d+/|[:/])([\w.~%+/-]+)", re.A)
_ARCHIVES = (".whl", ".tar.gz", ".zip")


def install_command(address: str) -> str | None:
    """Many systems let pip install only into a virtual environment."""
    if not address:
        return None
    return f"python3 -m venv ra-env && . ra-env/bin/activate && pip install {shlex.quote(address)}"


def given_address(text: str) -> str:
    found = _ADDRESS.fullmatch(text)
    if not found or found[2].lower().endswith(_LOCAL_ENDINGS):
        raise Refused(
            "--install-from is not a public https address without a password or a query.",
            hint="Give a git repository or a wheel, as in --install-from https://example.org/decision-ra.git@v1",
        )
    return found[1] if text.endswith(_ARCHIVES) else f"git+{found[1].rstrip('/')}"


def own_address() -> str | None:
    """Where the running copy came from, if anyone could fetch it there."""
    if (PACKAGE.parent / "pyproject.toml").is_file():
        return _of_checkout(PACKAGE.parent)
    for installed in distributions(name="decision-ra", path=[str(PACKAGE.parent)]):
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        url, commit = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
        if url.startswith("file:"):
            return _of_checkout(Path(url2pathname(urlsplit(url).path)), commit or "HEAD")
        if (public := _public(url)) and "subdirectory" not in origin:
            return f"git+{public}@{commit}" if commit else public
    return None


def _of_checkout(folder: Path, commit: str = "HEAD") -> str | None:
    """At the last commit that the remote has too, since no visitor can fetch a later one."""

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(folder), *arguments]
        return subprocess.check_output(
            command, stderr=subprocess.DEVNULL, text=True, errors="replace"
        ).strip()

    if not (folder / ".git").exists():  # git would answer for a repository further up.
        return None
    try:
        for remote in sorted(git("remote").split(), key=lambda name: name != "origin"):
            branches = git("for-each-ref", "--format=%(objectname)", f"refs/remotes/{remote}/").split()
            if branches and (public := _public(git("config", f"remote.{remote}.url"))):
                return f"git+{public}@{git('merge-base', commit, *branches)}"
    except (OSError, subprocess.CalledProcessError):
        pass
    return None


def _public(url: str) -> str | None:
    """Over https, and without a user or a token."""
    found = _REMOTE.fullmatch(url)
    if not found or found[1].lower() not in _PUBLIC_HOSTS:
        return None
    return f"https://{found[1].lower()}/{found[2].strip('/')}"
