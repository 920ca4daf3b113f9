"""Which of several versions in one .NET folder a program is compiled for, and started on."""

import json

import pytest

from decision_ra.engines.openra.dotnet import compile_program
from tests.setup.packages import runtime_file, sdk_files


@pytest.mark.parametrize(
    ("sdks", "runtimes", "compiled_for", "started_on"),
    [
        (["8.0.15"], [], "8.0.15", "8.0.0"),
        (["10.0.2"], [], "10.0.2", "10.0.0"),
        (["6.0.1", "8.0.15", "10.0.2"], [], "8.0.15", "8.0.0"),
        (["8.0.15"], ["10.0.2"], "8.0.15", "8.0.0"),
        (["10.0.2"], ["8.0.15"], "10.0.2", "10.0.0"),
        (["11.0.0-rc.1"], [], "11.0.0-rc.1", "11.0.0-rc.1"),
    ],
)
def test_a_program_asks_for_the_runtime_that_it_was_compiled_for(
    tmp_path, sdks, runtimes, compiled_for, started_on
):
    for name in (*(file for sdk in sdks for file in sdk_files(sdk)), *map(runtime_file, sdks + runtimes)):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    dotnet, config = tmp_path / "dotnet", tmp_path / "Arena.runtimeconfig.json"
    dotnet.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.arguments"\n')
    dotnet.chmod(0o755)
    config.write_text('{"runtimeOptions": {}}')

    compile_program(dotnet, [], [], tmp_path / "Arena.dll")

    arguments = (tmp_path / "dotnet.arguments").read_text().splitlines()
    assert arguments[0] == str(tmp_path / sdk_files(sdks[-1])[0])
    assert f'-r:"{tmp_path / sdk_files(compiled_for)[1]}"' in arguments
    assert json.loads(config.read_text())["runtimeOptions"]["framework"]["version"] == started_on
