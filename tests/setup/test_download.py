import hashlib

import pytest

from decision_ra.engines.openra.setup.download import Checksum, SourceFailure, shown
from decision_ra.errors import Refused
from decision_ra.events import Progress
from tests.setup.file_server import CLOSED_URL

BODY = bytes(range(256)) * 1000
RIGHT = Checksum("sha256", hashlib.sha256(BODY).hexdigest())
WRONG = Checksum("sha256", "0" * 64)


def test_follows_a_redirect_and_reports_progress(site, downloads, events):
    url = site.add("/moved", status=302, headers={"Location": site.add("/file", BODY)})
    assert downloads.fetch(url, "file", 1, RIGHT).read_bytes() == BODY
    progress = [(event.done, event.total) for event in events if isinstance(event, Progress)]
    assert progress == sorted(progress)
    assert progress[-1] == (len(BODY), len(BODY))


def test_a_whole_download_is_used_again_unless_it_was_damaged(site, downloads):
    url = site.add("/file", BODY)
    downloads.fetch(url, "file", 1, RIGHT)
    kept = downloads.fetch(url, "file", 1, RIGHT)
    assert len(site.requests) == 1
    kept.write_bytes(b"rot")
    assert downloads.fetch(url, "file", 1, RIGHT).read_bytes() == BODY


@pytest.mark.parametrize(
    ("route", "checksum", "cause"),
    [
        ({"status": 404}, None, "answered 404"),
        ({"body": BODY, "fault": "cut"}, None, "Could not download"),
        ({"body": BODY, "headers": {"Content-Length": 2**30}}, None, "larger than 1 MB"),
        ({"status": 302, "headers": {"Location": "/file"}}, None, "redirects"),
        ({"body": BODY}, WRONG, f"SHA-256 {RIGHT.value}, not {WRONG.value}"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(
    site, downloads, tmp_path, route, checksum, cause
):
    with pytest.raises(SourceFailure, match=cause):
        downloads.fetch(site.add("/file", **route), "file", 1, checksum)
    assert not list((tmp_path / "downloads").iterdir())


@pytest.mark.parametrize("url", [CLOSED_URL, "http://", "http://127.0.0.1:port/"])
def test_an_address_that_leads_nowhere_is_a_failed_source(downloads, url):
    with pytest.raises(SourceFailure, match="Could not download"):
        downloads.fetch(url, "file", 1)


def test_a_local_file_is_checked_and_never_deleted(downloads, tmp_path):
    file = tmp_path / "my file"
    file.write_bytes(BODY)
    assert downloads.fetch("my file", "file", 1, RIGHT) == downloads.fetch(file.as_uri(), "file", 1) == file
    with pytest.raises(SourceFailure, match="SHA-256"):
        downloads.fetch(str(file), "file", 1, WRONG)
    downloads.forget(file)
    assert file.exists()


def test_passwords_and_tokens_in_a_url_are_not_shown():
    assert shown("http://me:secret@127.0.0.1/a@b?token=secret") == "http://127.0.0.1/a@b"


def test_a_pin_must_look_like_a_checksum():
    assert Checksum.parse("sha256", f" {RIGHT.value.upper()}\n", "--sha256") == RIGHT
    for text in ("", "abc", "a" * 31 + "z" + "a" * 32):
        with pytest.raises(Refused, match="--sha256 takes 64"):
            Checksum.parse("sha256", text, "--sha256")
