"""An install that looks whole and cannot play."""

from decision_ra.engines.openra.layout import ENGINE_ASSEMBLIES, RECORD_NAME, InstallRecord


def fake_install(home, *, version="release-20231010", art="real"):
    root = home / "openra"
    files = (*(f"bin/{name}.dll" for name in ENGINE_ASSEMBLIES), "stock/mods/ra/mod.yaml", "Content/ra/v2/x")
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    record = InstallRecord(version=version, data_hash="0", art=art, dotnet=home / "gone/dotnet")
    (root / RECORD_NAME).write_text(record.model_dump_json())
    return root
