"""The command, as far as it gets without OpenRA. test_real_setup.py has the rest."""

import hashlib
import platform
import signal
import subprocess
import sys

import pytest

from decision_ra.engines import openra_is_set_up
from decision_ra.engines.openra.setup import release, sdk
from decision_ra.engines.openra.setup.download import Checksum
from decision_ra.engines.openra.setup.run import unsupported_host
from tests.setup.packages import ART_FILES, appimage_of, catalogue, sdk_of, tar_of, zip_of
from tests.support.marks import slow_but_the_first

on_linux = pytest.mark.skipif(bool(unsupported_host()), reason="setup needs Linux x86-64")


def names_in(folder):
    return {path.name for path in folder.iterdir() if path.suffix != ".lock"}


@on_linux
def test_with_no_arguments_it_fetches_all_three_and_a_rerun_fetches_none(
    cli, home, no_sdk, site, monkeypatch
):
    art, dotnet = zip_of(ART_FILES), sdk_of()
    mirrors = site.add("/mirrors", site.add("/art", art).encode())
    files = {"mod.yaml": "", "installer/downloads.yaml": catalogue(art, mirrors)}
    appimage = appimage_of(
        tar_of(*((f"usr/lib/openra/mods/ra/{name}", files[name].encode()) for name in files))
    )
    monkeypatch.setattr(release, "OFFICIAL_URL", site.add("/release", appimage))
    monkeypatch.setattr(sdk, "OFFICIAL_URL", site.add("/sdk", dotnet))
    monkeypatch.setattr(sdk, "OFFICIAL_CHECKSUM", Checksum("sha512", hashlib.sha512(dotnet).hexdigest()))

    code, said = cli("setup")
    assert "100%" in said and "Electronic Arts" in said
    assert f"--sha256 {hashlib.sha256(appimage).hexdigest()}" in said
    assert code == 2 and "has no OpenRA.Game.dll" in said
    assert names_in(home) == {"downloads", "dotnet"}
    assert cli("setup")[0] == 2
    assert site.requests == ["/release", "/mirrors", "/art", "/sdk"]


@on_linux
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "nowhere"], "--from 'nowhere' does not exist"),
        (["--from", ""], "--from '' does not exist"),
        (["--art", "~nobody-at-all/art.zip"], "does not exist"),
        (["--dotnet", "ftp://127.0.0.1/sdk"], "http(s) URL"),
        (["--sha256", "abc"], "64 hexadecimal digits"),
        (["--from", ".", "--sha256", "0" * 64], "names a folder"),
        (["--art", ".", "--placeholder-art"], "only one of"),
        (["--from", "."], "holds no Red Alert"),
    ],
)
def test_bad_options_are_refused_in_one_line(cli, home, arguments, cause):
    code, said = cli("setup", *arguments)
    assert code == 2 and cause in said and said.count("\n") == 1
    assert not openra_is_set_up()


@pytest.mark.parametrize(
    ("system", "machine", "libc"),
    [
        ("Darwin", "arm64", ""),
        ("Windows", "AMD64", ""),
        ("Linux", "aarch64", "glibc"),
        ("Linux", "x86_64", ""),
    ],
)
def test_other_platforms_are_pointed_to_lite_and_the_image(cli, home, monkeypatch, system, machine, libc):
    for name, value in {"system": system, "machine": machine, "libc_ver": (libc, "")}.items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    code, said = cli("setup")
    assert code == 2 and f"{system} {machine}" in said
    assert "--engine lite" in said and "image" in said
    assert not home.exists()


@on_linux
def test_a_home_that_cannot_be_written_is_named(cli, home):
    home.touch()
    code, said = cli("setup")
    assert code == 2 and "DECISION_RA_HOME" in said


@on_linux
def test_someone_elses_openra_folder_is_never_replaced(cli, home):
    (home / "openra/mods").mkdir(parents=True)
    code, said = cli("setup")
    assert code == 2 and "was not made by setup" in said


@on_linux
@pytest.mark.parametrize("how", slow_but_the_first(signal.SIGINT, signal.SIGTERM, signal.SIGKILL))
def test_an_interrupted_download_leaves_nothing_behind(cli, home, site, how):
    url = site.add("/release", bytes(2**20), fault="stall")
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "from decision_ra.cli.app import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program, "setup", "--from", url], stdout=subprocess.PIPE
    ) as setup:
        try:
            assert any(b"%" in line for line in setup.stdout)
            assert "Another setup is running" in cli("setup")[1]
        finally:
            setup.send_signal(how)
    if how == signal.SIGKILL:
        assert "Could not download" in cli("setup")[1]
    else:
        assert setup.returncode == 130
    assert names_in(home) == {"downloads"} and not names_in(home / "downloads")
