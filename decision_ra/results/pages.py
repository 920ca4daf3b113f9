"""Pages that open from disk: one HTML file each, with its style, scripts and data inside."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from decision_ra.engines.film import SIDE_COLORS
from decision_ra.game.base import clock
from decision_ra.system.files import replacing
from decision_ra.system.text import dollars, one_line, percent

BASE_FOLDER = Path(__file__).with_name("page_base")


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


def write_page(path: Path, template: Path, *, site: SiteFrame | None = None, **values: object) -> None:
    """Fill in `template`, which extends base.html and can `inline` the files beside it."""
    page = _environment(template.parent).get_template(template.name)
    with replacing(path, durable=False) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(page.generate(site=site, **values))


def script_json(value: object) -> Markup:
    """JSON for a script element. It holds no `<`, so no text in it can close the element."""
    return Markup(orjson.dumps(value).replace(b"<", b"\\u003c").decode())


def isolated(text: str) -> Markup:
    """A name, escaped, and kept from changing the direction of the text around it."""
    return Markup("<bdi>{}</bdi>").format(one_line(text))


@cache
def _environment(folder: Path) -> Environment:
    loader = FileSystemLoader([folder, BASE_FOLDER])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )

    def inline(*names: str) -> Markup:
        return Markup("\n".join(loader.get_source(environment, name)[0] for name in names))

    environment.globals.update(inline=inline, side_colors=SIDE_COLORS)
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
