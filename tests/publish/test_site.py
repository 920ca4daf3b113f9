"""A site of games that were really played, as a visitor meets it."""

import base64
import gzip
import io
import re
import shutil
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import httpx
import pytest

from decision_ra import play_match, read_game
from decision_ra.engines import load_backend
from decision_ra.engines.film import FilmRequest
from decision_ra.engines.lite.replay import read_header
from decision_ra.engines.lite.short_replay import with_drawing, write_short_replay
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Notice
from decision_ra.match.audit.game import audit_game
from decision_ra.publish import public_copy, videos
from decision_ra.publish.run import publish
from decision_ra.ratings.rate import rate
from decision_ra.records.folder import GameFolder
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.measure import video_seconds
from tests.publish.server import serving
from tests.support.chat_server import ChatServer
from tests.support.games import command, local

SECRET = "zq9-secret"
AGENT = """
import json, sys
for line in sys.stdin:
    if json.loads(line)["type"] == "decision_needed":
        print(json.dumps({"thoughts": f"I am {sys.argv}.", "commands": []}), flush=True)
"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    home = tmp_path_factory.mktemp(f"{SECRET}-home")
    (home / "bot.py").write_text(AGENT)
    agent = f"agent:{sys.executable} {home / 'bot.py'} --token {SECRET}|Bot"
    settings = {"engine": "lite", "seed": 1, "max_ticks": 401, "video": False}
    with ChatServer(faults=["prose"]) as server:
        play_match(local(server), "script:rush", out=home / "games/model", **settings)
    play_match(agent, "script:rush", out=home / "games/agent", **settings)
    return home / "games"


@pytest.fixture(scope="module")
def site(games, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    publish([games], out, title="The <b>Arena</b>")
    return out


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links, self.meta = [], {}
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.links += [found[name] for name in ("href", "src", "poster") if found.get(name)]
        if "property" in found:
            self.meta[found["property"]] = found["content"]


def crawl(site):
    """Checks every link and preview, and returns the addresses that were reached."""
    with serving(site) as root, httpx.Client(trust_env=False) as client:
        waiting, seen = {root + "index.html"}, set()
        while waiting:
            seen.add(url := waiting.pop())
            assert url.startswith(root)
            response = client.get(url)
            assert response.status_code == 200, url
            if response.headers["content-type"] == "text/html":
                page = Page(response.text)
                found = {urldefrag(urljoin(url, link)).url for link in [*page.links, page.meta["og:image"]]}
                assert root + "index.html" in found and page.meta["og:title"] and page.meta["og:description"]
                waiting |= {each for each in found - seen if not each.startswith("data:")}
    return {url.removeprefix(root).partition("?")[0] for url in seen}


def unpacked(content):
    """The bytes, and all that is compressed inside them."""
    yield content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))
    elif content.startswith(b"\x1f\x8b"):
        yield from unpacked(gzip.decompress(content))
    else:
        for packed in re.findall(rb"H4sI[A-Za-z0-9+/=]+", content):
            yield from unpacked(base64.b64decode(packed))


def test_every_page_and_download_is_reached_from_the_front_page_under_a_sub_path(site):
    files = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    unlinked = {Path(name).name for name in files - crawl(site)}
    assert unlinked == {".nojekyll", "decision-ra-site.json", "entry.json", "map.jsonl.gz"}


def test_nothing_private_is_anywhere(games, site):
    def everything(folder):
        return b"".join(part for f in folder.rglob("*") if f.is_file() for part in unpacked(f.read_bytes()))

    source, published = everything(games), everything(site)
    for private in (SECRET, "127.0.0.1", sys.executable, str(games.parent)):
        assert private.encode() in source and private.encode() not in published
    assert b"Deploy, then power." in published and b"decision-ra render" not in published
    assert not list(site.rglob("*.lock"))


def test_the_site_verifies(site):
    run = command("verify", site)
    assert run.returncode == 0 and "Games: 2 verified" in run.stdout, run.stdout + run.stderr


def test_the_ratings_are_those_of_the_sources(games):
    expected, found = rate([games], Path("rated")), publish([games], Path("site")).standings.ratings
    private = {"players": {"__all__": {"spec"}}}
    assert found.model_dump(exclude=private) == expected.model_dump(exclude=private)


def test_a_replay_without_its_drawing_is_filmed_like_the_whole_one(games):
    whole, backend = games / "model/replay.json.gz", load_backend("lite")
    short = Path(shutil.copy(whole, "."))
    write_short_replay(short, read_header(short).setup, short)
    assert b'"new"' not in gzip.decompress(short.read_bytes())

    with with_drawing(short, backend.info().rules_hash) as restored:
        assert gzip.decompress(restored.read_bytes()) == gzip.decompress(whole.read_bytes())
    assert list(backend.tracking(short).samples()) == list(backend.tracking(whole).samples())
    frames = [list(map(bytes, backend.film(each, FilmRequest([200], 208, 96)))) for each in (short, whole)]
    assert frames[0] == frames[1]
    with pytest.raises(Refused, match="other rules"), with_drawing(short, "other"):
        pass


def test_a_large_download_keeps_every_call_and_says_what_is_not_checked(games, monkeypatch):
    monkeypatch.setattr(public_copy, "LARGE_BYTES", 0)
    publish([games / "model"], Path("site"))
    shutil.unpack_archive(next(Path("site").rglob("*.zip")), "copy")
    audit = audit_game(Path("copy"))
    assert audit.outcome == "verified" and ["journal.jsonl" in text for text in audit.unchecked] == [True]
    calls = read_game("copy").calls("a")
    assert [call.usage for call in calls] == [call.usage for call in read_game(games / "model").calls("a")]
    assert [call.content for call in calls] == ["I will deploy my MCV.", "", ""]


def film_small(folder, on_progress=None):
    """The real renderer, with few and small frames."""
    small = folder.path.parent / f"{folder.path.name}.mp4"
    render_game(folder, RenderOptions(size=(320, 180), fps=1, output=small), on_progress)
    return small.replace(folder.video)


@pytest.mark.slow
def test_a_failed_filming_is_a_warning_and_a_later_run_films_from_the_site_alone(games, monkeypatch):
    def fail(folder, on_progress):
        raise ArenaError("The encoder died.")

    events = []
    monkeypatch.setattr(videos, "render_game", fail)
    publish([games], Path("site"), videos=1, emit=events.append)
    assert ["The encoder died." in each.text for each in events if isinstance(each, Notice)] == [True]
    assert not list(Path("site").rglob("*.mp4")) and Path("site/index.html").is_file()

    monkeypatch.setattr(videos, "render_game", film_small)
    publish([Path("site")], Path("site"), videos=1)
    (video,) = Path("site").rglob("*.mp4")
    assert video_seconds(video) > 3 and video.relative_to("site").as_posix() in crawl(Path("site"))

    shutil.copytree(games, "filmed")
    for name in ("model", "agent"):
        shutil.copy(video, GameFolder(Path("filmed", name)).video)
    assert not any(
        game.has_video for game in publish([Path("filmed")], Path("none"), videos=0).standings.games
    )
    events.clear()
    copied = publish([Path("filmed")], Path("copied"), emit=events.append).standings.games
    assert {game.entry.config.players["a"].kind: game.has_video for game in copied} == {
        "local": True,
        "agent": False,
    }
    assert ["private text" in each.text for each in events if isinstance(each, Notice)] == [True]
