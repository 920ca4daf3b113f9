"""Stand-ins for the three things that setup downloads."""

import hashlib
import io
import tarfile
import zipfile

ART_FILES = {"one.mix": b"first", "more/two.aud": b"second"}

_APPIMAGE_STUB = b"""#!/bin/sh
[ "$1" = --appimage-extract ] || exit 9
mkdir squashfs-root && tail -n +4 "$0" | tar -x -C squashfs-root; exit
"""


def zip_of(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def tar_of(*entries, mode="w"):
    """An entry is (name, bytes) for an executable file, or (name, tar type, link target)."""
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=mode) as archive:
        for name, *rest in entries:
            member = tarfile.TarInfo(name)
            if len(rest) == 1:
                member.size, member.mode = len(rest[0]), 0o4755
                archive.addfile(member, io.BytesIO(rest[0]))
            else:
                member.type, member.linkname = rest
                archive.addfile(member)
    return output.getvalue()


def appimage_of(tar):
    """A program that, like an AppImage, unpacks itself into squashfs-root when asked."""
    return _APPIMAGE_STUB + tar


def catalogue(package, mirror_list, names=ART_FILES):
    """A downloads.yaml for the zip `package`, with sections before and after that must be ignored."""
    files = "".join(f"\t\t^SupportDir|Content/ra/v2/{name}: {name}\n" for name in names)
    other = (
        "\tSHA1: 00\n\tMirrorList: http://127.0.0.1:1/\n\tExtract:\n\t\t^SupportDir|Content/ra/v2/x: x\n\n"
    )
    wanted = f"\tSHA1: {hashlib.sha1(package).hexdigest()}\n\tMirrorList: {mirror_list}\n\tExtract:\n{files}"
    return f"before: Other\n{other}quickinstall: Test art\n{wanted}\nafter: Other\n{other}"


def sdk_files(version):
    return [
        f"sdk/{version}/Roslyn/bincore/csc.dll",
        f"packs/Microsoft.NETCore.App.Ref/{version}/ref/net/x.dll",
    ]


def runtime_file(version):
    return f"shared/Microsoft.NETCore.App/{version}/System.Runtime.dll"


def sdk_of(version="8.0.100"):
    program = f'#!/bin/sh\necho "{version} [here]"\n'.encode()
    parts = (*sdk_files(version), runtime_file(version))
    return tar_of(("./dotnet", program), *((f"./{part}", b"") for part in parts), mode="w:gz")
