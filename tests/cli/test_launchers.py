"""scripts/run-match on machines that lack something. Nothing is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.games import ROOT


def launch(**environment):
    shutil.copytree(ROOT / "scripts", "checkout/scripts")
    shutil.copy(ROOT / "pyproject.toml", "checkout")
    environment |= {"PATH": os.defpath, "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    return subprocess.run(["checkout/scripts/run-match"], env=environment, capture_output=True, text=True)


def test_a_python_that_will_not_do_is_named():
    run = launch(PYTHON="false")
    assert run.returncode == 2 and "PYTHON is false, which is not Python 3.11" in run.stderr


def test_a_debian_without_venv_or_pip_is_told_the_package(tmp_path):
    for module in ("ensurepip", "pip"):
        Path(f"{module}.py").write_text("raise SystemExit(1)")
    run = launch(PYTHON=sys.executable, PYTHONPATH=str(tmp_path))
    assert run.returncode == 2
    assert f"sudo apt-get install python3.{sys.version_info.minor}-venv" in run.stderr
