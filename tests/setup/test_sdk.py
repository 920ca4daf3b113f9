import hashlib
import shutil

import pytest

from decision_ra.engines.openra.setup import sdk
from decision_ra.engines.openra.setup.download import Checksum
from decision_ra.errors import ArenaError
from tests.setup.packages import sdk_of, tar_of


@pytest.fixture
def obtain(home, no_sdk, downloads, tmp_path):
    home.mkdir()

    def run(source=None):
        shutil.rmtree(tmp_path / "scratch", ignore_errors=True)
        return sdk.obtain_sdk(source, tmp_path / "scratch", downloads)

    return run


def test_downloads_one_only_when_none_is_found(obtain, home, site, monkeypatch, tmp_path):
    archive = sdk_of()
    monkeypatch.setattr(sdk, "OFFICIAL_URL", site.add("/sdk", archive))
    with pytest.raises(ArenaError, match=r"SHA-512.*--dotnet"):
        obtain()
    monkeypatch.setattr(sdk, "OFFICIAL_CHECKSUM", Checksum("sha512", hashlib.sha512(archive).hexdigest()))
    assert obtain() == obtain() == home / "dotnet/dotnet"
    assert len(site.requests) == 2
    assert not list((tmp_path / "downloads").iterdir())


def test_another_version_leaves_the_first_in_place(obtain, site):
    first = obtain(site.add("/8", sdk_of()))
    second = obtain(site.add("/10", sdk_of("10.0.100")))
    assert (sdk.sdk_version(first), sdk.sdk_version(second)) == ("8.0.100", "10.0.100")
    assert obtain(site.url("/10")) == obtain(str(second)) == obtain(str(second.parent)) == second


@pytest.mark.parametrize(
    ("archive", "cause"),
    [(sdk_of("6.0.400"), "no SDK of version 8"), (tar_of(("readme", b"")), "does not run")],
    ids=["old", "other"],
)
def test_an_unusable_one_is_not_installed(obtain, home, site, archive, cause):
    with pytest.raises(ArenaError, match=f"{cause}.*--dotnet"):
        obtain(site.add("/sdk", archive))
    assert not list(home.iterdir())
