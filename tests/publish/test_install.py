"""The address from which a site's visitors install decision-ra."""

import html
import json
import subprocess
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.publish import install, run
from decision_ra.publish.install import given_address, own_address
from tests.support.written import write_game

PUBLIC = "https://github.com/ann/arena.git"


def git(*arguments):
    author = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *author, *arguments], text=True).strip()


def installed(monkeypatch, **origin):
    record = Path("lib/decision_ra-1.dist-info/direct_url.json").resolve()
    record.parent.mkdir(parents=True)
    record.write_text(json.dumps(origin))
    monkeypatch.setattr(install, "PACKAGE", record.parents[1] / "decision_ra")


def test_a_checkout_gives_its_public_remote_at_the_last_pushed_commit(monkeypatch):
    Path("pyproject.toml").touch()
    monkeypatch.setattr(install, "PACKAGE", Path("decision_ra").resolve())
    git("init", "-q")
    git("commit", "--allow-empty", "-m", "Pushed")
    assert own_address() is None
    git("update-ref", "refs/remotes/origin/main", pushed := git("rev-parse", "HEAD"))
    git("commit", "--allow-empty", "-m", "Not pushed")
    for remote in ("/home/ann/arena", "git@git.acme.com:ann/arena.git", "https://github.com@10.0.0.1/arena"):
        git("config", "remote.origin.url", remote)
        assert own_address() is None
    for remote in (PUBLIC, "git@github.com:ann/arena.git", PUBLIC.replace("//", "//ann:secret@")):
        git("config", "remote.origin.url", remote)
        assert own_address() == f"git+{PUBLIC}@{pushed}"
    installed(monkeypatch, url=Path.cwd().as_uri(), dir_info={})
    assert own_address() == f"git+{PUBLIC}@{pushed}"


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (
            {"url": "ssh://git@github.com/ann/arena.git", "vcs_info": {"commit_id": "abc"}},
            f"git+{PUBLIC}@abc",
        ),
        (
            {"url": "https://github.com/ann/arena/archive/v1.zip"},
            "https://github.com/ann/arena/archive/v1.zip",
        ),
        ({"url": "https://github.com/ann/arena/archive/v1.zip?token=secret"}, None),
        ({"url": "https://files.acme.com/arena.whl"}, None),
        ({"url": "file:///home/ann/arena.whl"}, None),
        ({}, None),
    ],
)
def test_an_install_gives_only_a_public_address(origin, address, monkeypatch):
    installed(monkeypatch, **origin)
    assert own_address() == address


@pytest.mark.parametrize(
    "text",
    [
        "decision-ra",
        "/home/ann",
        "https://ann:key@a.org/b",
        "https://10.0.0.1/b",
        "https://git.lan/b",
        "https://a.org/b c",
    ],
)
def test_a_private_or_broken_address_is_refused(text):
    with pytest.raises(Refused, match="--install-from"):
        given_address(text)


def test_the_site_remembers_the_address_and_a_given_one_wins(monkeypatch):
    write_game(Path("game"), turns=1)

    def shown(own, words, **options):
        monkeypatch.setattr(run, "own_address", lambda: own)
        run.publish([Path("game")], Path("site"), **options)
        pages = (Path("site/method.html"), *Path("site").glob("games/*/report.html"))
        return [words in html.unescape(page.read_text()) for page in pages] == [True, True]

    assert shown(None, "does not know a public address")
    assert shown(f"git+{PUBLIC}@abc", f"&& pip install git+{PUBLIC}@abc<")
    assert shown(None, f"git+{PUBLIC}@abc<")
    assert shown(None, "install https://a.org/b.whl<", install_from="https://a.org/b.whl")
    assert shown(None, "install git+https://a.org/b@v1<", install_from="https://a.org/b@v1")
    assert shown(f"git+{PUBLIC}@def", "install git+https://a.org/b@v1<")
    assert shown(f"git+{PUBLIC}@def", "does not know a public address", install_from="")
