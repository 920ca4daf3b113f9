"""An AppImage and an art package made from the installed OpenRA, so that nothing is downloaded."""

import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

from decision_ra.engines.openra.setup.art import read_package
from tests.setup.packages import appimage_of, catalogue, zip_of

RUNTIME_VARIABLE = "DECISION_RA_TEST_RUNTIME"
"""A shared/Microsoft.NETCore.App/6.* folder. Without it, the runtime's files are names with junk in them."""

# In place of the game's own launcher, this one only writes down how it was called.
_LAUNCHER = '#!/bin/sh\nprintf "%s\\n" "$0" "$@" > "$LAUNCHED"\n'


def make_appimage(install, folder, mirror_list):
    """Returns the AppImage, the art's zip, and the names of the runtime's files."""
    tree = folder / "usr/lib/openra"
    shutil.copytree(install.stock, tree)
    if (tree / "bin").is_dir():
        shutil.copytree(tree / "bin", tree, dirs_exist_ok=True)
        shutil.rmtree(tree / "bin")
    _unlist_native_libraries(tree)
    runtime = _add_runtime(tree, install.dotnet)
    (tree / "OpenRA").write_text(_LAUNCHER)
    (tree / "OpenRA").chmod(0o755)
    (tree / "VERSION").write_text("release-20231010\n")
    files = _art_files(tree)
    art = zip_of(files)
    (tree / "mods/ra/installer/downloads.yaml").write_text(catalogue(art, mirror_list, files))
    return appimage_of(subprocess.check_output(["tar", "-c", "-C", folder, "usr"])), art, runtime


def _unlist_native_libraries(tree):
    """The official build's deps.json files name none of the engine's."""
    for file in tree.glob("*.deps.json"):
        manifest = json.loads(file.read_text())
        for target in manifest["targets"].values():
            for package in target.values():
                package.pop("native", None)
        file.write_text(json.dumps(manifest))


def _add_runtime(tree, dotnet):
    if real := os.environ.get(RUNTIME_VARIABLE):
        files = {path.name: path.read_bytes() for path in Path(real).iterdir()}
    else:
        files = {
            path.name: b"junk" for path in dotnet.resolve().parent.glob("shared/Microsoft.NETCore.App/*/*")
        }
    files = {
        name: files.get(name, b"junk") for name in (*files, "libhostfxr.so") if name.endswith((".dll", ".so"))
    }
    for name, content in files.items():
        (tree / name).write_bytes(content)
    manifest = json.loads((tree / "OpenRA.deps.json").read_text())
    for target in manifest["targets"].values():
        target["runtimepack.Microsoft.NETCore.App.Runtime.linux-x64/6.0.22"] = {
            "runtime": {name: {} for name in files if name.endswith(".dll")},
            "native": {name: {} for name in files if name.endswith(".so")},
        }
    (tree / "OpenRA.deps.json").write_text(json.dumps(manifest))
    return set(files)


def _art_files(tree):
    """Squares and grey palettes under every name that the release mentions and lacks."""
    mod = tree / "mods/ra"
    text = "".join(path.read_text() for path in (*mod.glob("*.yaml"), *mod.glob("[rst]*/*.yaml")))
    mentioned = set(re.findall(r"[\w-]+\.(?:shp|icn|tem|sno|des|int|pal)\b", text))
    lacking = mentioned - {path.name for path in mod.glob("bits/**/*")}
    files = dict.fromkeys(read_package(tree).files, _mix({}))
    for name in sorted(lacking):
        if name.endswith(".pal"):
            files[name] = bytes(index // 4 for index in range(256) for _ in "rgb")
        else:
            files[name] = _squares(700, 12, 85) if name.endswith((".shp", ".icn")) else _squares(80, 24, 40)
    files["lores.mix"] = _mix(dict.fromkeys(re.findall(r"lores\|([\w.]+)", text), _squares(1, 12, 85)))
    return files


def _mix(files):
    """Red Alert's archive, whose index holds a hash of each name."""
    index = body = b""
    for name, content in files.items():
        key = 0
        for (word,) in struct.iter_unpack("<I", name.upper().encode() + bytes(-len(name) % 4)):
            key = ((key << 1 | key >> 31) + word) % 2**32
        index += struct.pack("<3I", key, len(body), len(content))
        body += content
    return struct.pack("<IHI", 0, len(files), len(body)) + index + body


def _squares(count, side, colour):
    """A sprite in the Tiberian Sun format, whose frames all share one uncompressed picture."""
    frame = struct.pack("<4HB11xI", 0, 0, side, side, 1, 8 + 24 * count)
    return struct.pack("<4H", 0, side, side, count) + frame * count + bytes([colour]) * side * side
