import re
import shutil
from types import SimpleNamespace

import pytest

from decision_ra.engines.openra import doctor as checks
from tests.setup.fake_install import fake_install


@pytest.fixture
def doctor(cli, home, no_sdk, monkeypatch):
    """Gives the exit code, and by name each check's verdict and its text with the fix."""
    monkeypatch.setenv("DECISION_RA_ENGINE", "auto")

    def run():
        code, said = cli("doctor")
        rows = re.findall(r"^(ok|note|FAIL) +(\S+) +(.*(?:\n +Fix: .*)?)", said, re.MULTILINE)
        assert [name for _, name, _ in rows] == [
            "engine",
            "art",
            ".NET",
            "Xvfb",
            "GL",
            "ffmpeg",
            "key",
            "disk",
        ]
        assert all(("Fix: " in text) == (verdict != "ok") for verdict, _, text in rows)
        return code, {name: f"{verdict} {text}" for verdict, name, text in rows}

    return run


@pytest.fixture
def only_programs(tmp_path, monkeypatch):
    def put(**scripts):
        for name, script in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return put


def test_a_bare_machine_can_play_on_lite(doctor, only_programs, monkeypatch):
    only_programs()
    monkeypatch.setattr(checks, "find_library", lambda name: None)
    code, found = doctor()
    assert code == 0
    assert {name for name in found if found[name].startswith("note")} >= {
        "engine",
        ".NET",
        "Xvfb",
        "GL",
        "key",
    }
    assert found["ffmpeg"].startswith("ok")


def test_asking_for_openra_makes_its_absence_a_failure(doctor, monkeypatch):
    monkeypatch.setenv("DECISION_RA_ENGINE", "openra")
    code, found = doctor()
    assert code == 1 and re.match(r"FAIL .*not set up.*\n.*decision-ra setup", found["engine"])


def test_a_broken_install_fails(doctor, home, only_programs):
    root = fake_install(home, art="placeholder")
    only_programs(Xvfb="exit 1")
    code, found = doctor()
    assert code == 1
    assert re.match("FAIL .*is gone", found[".NET"])
    assert found["art"].startswith("note placeholder")
    assert found["Xvfb"].startswith("note Xvfb did not start")
    shutil.rmtree(root / "bin")
    assert re.match("FAIL .*is broken", doctor()[1]["engine"])


@pytest.mark.parametrize(("script", "cause"), [("echo mpeg4", "no H.264"), ("echo oops; exit 1", "oops")])
def test_an_ffmpeg_that_cannot_film_fails(doctor, only_programs, script, cause):
    only_programs(ffmpeg=script)
    code, found = doctor()
    assert code == 1 and re.match(f"FAIL .*{cause}", found["ffmpeg"])


@pytest.mark.parametrize(("key", "verdict"), [("sk-or-v1-abcdef", "ok"), ("Bearer abcdef", "note")])
def test_the_key_is_judged_and_not_shown(monkeypatch, key, verdict):
    monkeypatch.setenv("OPENROUTER_API_KEY", key)
    finding = checks.check_key()
    assert finding.verdict == verdict and "abcdef" not in str(finding)


@pytest.mark.parametrize(("free_mb", "verdict"), [(50, "FAIL"), (1000, "note"), (5000, "ok")])
def test_the_disk_must_hold_a_game_and_should_hold_openra(home, monkeypatch, free_mb, verdict):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free_mb * 2**20))
    assert checks.check_disk().verdict == verdict
