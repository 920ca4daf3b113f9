import pytest

from decision_ra.engines.openra.setup.art import obtain_art, read_package
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Notice
from tests.setup.file_server import CLOSED_URL
from tests.setup.packages import ART_FILES, catalogue, zip_of

PACKAGE = zip_of(ART_FILES | {"unlisted.txt": b"x"})


@pytest.fixture
def obtain(tmp_path, site, downloads):
    def run(source=None, mirror_list=None, names=ART_FILES, scratch="scratch"):
        file = tmp_path / "release/mods/ra/installer/downloads.yaml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(catalogue(PACKAGE, site.url("/mirrors"), names))
        package = read_package(tmp_path / "release")
        content = obtain_art(package, source, mirror_list, tmp_path / scratch, downloads)
        return {str(path.relative_to(content)): path.read_bytes() for path in content.rglob("*.*")}

    return run


def test_tries_each_mirror_until_one_has_the_right_file(obtain, site, events):
    mirrors = [
        CLOSED_URL,
        site.url("/gone"),
        site.add("/cut", PACKAGE, fault="cut"),
        site.add("/altered", zip_of({"one.mix": b"altered"})),
        site.add("/good", PACKAGE),
        site.add("/spare", PACKAGE),
    ]
    site.add("/mirrors", "\r\n".join(["# comment", "", *mirrors]).encode())
    assert obtain() == ART_FILES
    assert site.requests == ["/mirrors", "/gone", "/cut", "/altered", "/good"]
    warnings = [event.text for event in events if isinstance(event, Notice) and event.is_warning]
    assert len(warnings) == 4
    assert "SHA-1" in warnings[-1]

    site.requests.clear()
    assert obtain(scratch="again") == ART_FILES
    assert not site.requests


@pytest.mark.parametrize(
    ("listed", "cause"),
    [(None, "answered 404"), ("art.zip", "lists no mirror"), (CLOSED_URL, "Every mirror")],
)
def test_without_a_good_mirror_it_gives_the_fix(obtain, site, tmp_path, listed, cause):
    (tmp_path / "art.zip").write_bytes(PACKAGE)
    if listed:
        site.add("/mirrors", listed.encode())
    with pytest.raises(ArenaError, match=f"{cause}.*--art .*--placeholder-art"):
        obtain()


def test_another_mirror_list_or_package_replaces_the_releases(obtain, site, tmp_path):
    (tmp_path / "list.txt").write_text(site.add("/good", PACKAGE))
    (tmp_path / "art.zip").write_bytes(PACKAGE)
    assert obtain(mirror_list="list.txt") == obtain("art.zip", scratch="again") == ART_FILES
    assert site.requests == ["/good"]


def test_a_local_package_is_checked_too(obtain, tmp_path):
    (tmp_path / "art.zip").write_bytes(zip_of(ART_FILES))
    with pytest.raises(ArenaError, match="SHA-1"):
        obtain("art.zip")


def test_takes_the_art_of_an_installed_game_if_it_is_whole(obtain, tmp_path):
    content = tmp_path / "support/Content/ra/v2"
    (content / "more").mkdir(parents=True)
    (content / "one.mix").write_bytes(b"first")
    with pytest.raises(Refused, match=r"lacks 1 .* more/two\.aud"):
        obtain(str(content))
    (content / "more/two.aud").write_bytes(b"second")
    assert obtain("support") == ART_FILES


def test_a_package_that_lacks_a_listed_file_fails(obtain, tmp_path):
    (tmp_path / "art.zip").write_bytes(PACKAGE)
    with pytest.raises(ArenaError, match=r"lacks absent\.mix"):
        obtain("art.zip", names=["absent.mix"])


def test_a_release_without_a_catalogue_is_named(tmp_path):
    with pytest.raises(ArenaError, match=r"downloads\.yaml does not describe the art"):
        read_package(tmp_path)
