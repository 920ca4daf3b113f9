import json

import pytest

from tests.setup.fake_install import fake_install

OFFICIAL = {"name": "openra", "version": "release-20231010", "art": "real"}


@pytest.fixture
def game(cli, tmp_path, monkeypatch):
    """Gives a function that relabels a finished lite game."""
    monkeypatch.setenv("DISPLAY", "none")
    players = ("--a", "script:idle", "--b", "script:idle")
    assert cli("match", *players, "--max-ticks", "5", "--no-video", "--out", "my game")[0] == 0
    folder = tmp_path / "my game"
    (folder / "replay.orarep").touch()

    def played_on(engine):
        config = json.loads((folder / "runtime_config.json").read_text())
        config["engine"] |= engine
        (folder / "runtime_config.json").write_text(json.dumps(config))
        return folder

    return played_on


@pytest.mark.parametrize(
    ("engine", "installed", "cause", "fix"),
    [
        ({}, {}, "played on the lite engine", "decision-ra render 'my game'"),
        (OFFICIAL | {"art": "placeholder"}, {}, "played with placeholder art", "decision-ra setup"),
        (OFFICIAL, None, "not set up", "decision-ra setup"),
        (OFFICIAL, {"version": "other"}, "release-20231010, and other is installed", "setup --from"),
        (OFFICIAL, {"art": "placeholder"}, "install has placeholder art", "without --placeholder-art"),
    ],
)
def test_says_why_it_cannot_and_what_to_do(cli, home, game, engine, installed, cause, fix):
    game(engine)
    if installed is not None:
        fake_install(home, **installed)
    code, said = cli("watch", "my game")
    assert code == 2 and cause in said and fix in said and said.count("\n") == 1


def test_names_what_the_machine_or_the_folder_lacks(cli, home, game, monkeypatch):
    folder = game(OFFICIAL)
    fake_install(home)
    (folder / "match.mp4").touch()
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert (
        f"no screen (DISPLAY is not set). Use a desktop, or watch {folder}/match.mp4"
        in cli("watch", folder)[1]
    )
    for name, cause in {"replay.orarep": "is missing", "result.json": "unfinished"}.items():
        (folder / name).unlink()
        assert cause in cli("watch", folder)[1]
    assert "holds no game" in cli("watch", ".")[1]
