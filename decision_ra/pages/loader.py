"""Pages, which can open from disk: one HTML file each, with its style, scripts and data inside."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import orjson
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from decision_ra.game.base import SIDE_COLORS, clock
from decision_ra.pages.assets import script, styles
from decision_ra.pages.charts import neighbours
from decision_ra.system.files import replacing
from decision_ra.system.text import dollars, one_line, percent

TEMPLATES = Path(__file__).with_name("templates")

Page = Literal["report", "leaderboard", "bench", "home", "games", "player", "method"]
"""The last four exist only in a site."""
ServedPage = Literal["live_game", "live_batch", "seat", "position"]


@dataclass(frozen=True)
class SiteFrame:
    """What a page has when it is part of a published site: a navigation bar and a link preview."""

    title: str
    """The site's. It links to index.html in the site's root."""
    description: str
    """Of this page."""
    root: str = ""
    """The way from this page to the site's root, such as `../../`."""
    links: tuple[tuple[str, str], ...] = ()
    """Each link's label, and its address from the site's root."""
    current: str | None = None
    """The label of the link that leads to this page."""
    image: str | None = None
    """The preview's picture. Most services that show previews need a whole URL."""


def write_page(path: Path, page: Page, *, site: SiteFrame | None = None, **values: object) -> None:
    """A value that the page needs and does not get is an error."""
    template = _environment().get_template(f"{page}.html")
    with replacing(path, durable=False) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(template.generate(site=site, **values))


def render_page(page: ServedPage, **values: object) -> str:
    return _environment().get_template(f"{page}.html").render(site=None, **values)


def script_json(value: object) -> Markup:
    """JSON for a script element. It holds no `<`, so no text in it can close the element."""
    return Markup(orjson.dumps(value).replace(b"<", b"\\u003c").decode())


def isolated(text: str) -> Markup:
    """A name, escaped, and kept from changing the direction of the text around it."""
    return Markup("<bdi>{}</bdi>").format(one_line(text))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        styles=styles,
        script=script,
        side_colors=SIDE_COLORS,
        neighbours=neighbours,
    )
    environment.filters.update(
        script_json=script_json,
        isolated=isolated,
        one_line=one_line,
        clock=clock,
        dollars=dollars,
        percent=percent,
        thousands="{:,.0f}".format,
    )
    return environment
