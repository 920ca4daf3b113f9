"""A web server for our own pages, which answers no other site's page and no other host's name."""

import ipaddress
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from decision_ra.system.addresses import Address

MAX_BODY_BYTES = 200_000
_HEADERS = {
    "Content-Security-Policy": "connect-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def page(html: str | bytes) -> web.Response:
    return web.Response(body=html, content_type="text/html", charset="utf-8")


def data(value: object) -> web.Response:
    return web.Response(body=orjson.dumps(value), content_type="application/json")


@asynccontextmanager
async def serving(
    routes: Iterable[web.RouteDef], listener: socket.socket, names: Iterable[Address | None]
) -> AsyncIterator[None]:
    """`names` are the addresses that the user gave for it."""
    is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    hosts = {"localhost", *(each.host.lower() for each in names if each)}
    hosts |= set() if is_local else {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    def is_our_name(host: str) -> bool:
        """Another site can point a name at this machine, but it cannot be an IP address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in hosts or ipaddress.ip_address(name).is_loopback or not is_local
        return False

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_our_name(host := request.headers.get("Host", "")):
            raise web.HTTPForbidden(text="This is not the server's name. To add one, give it as --advertise.")
        is_followed_link = request.headers.get("Sec-Fetch-Mode") == "navigate" and request.method == "GET"
        is_foreign = (
            request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_followed_link
        )
        if is_foreign or request.headers.get("Origin", f"//{host}").partition("//")[2] != host:
            raise web.HTTPForbidden(text="Other sites' pages get no answer.")
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    app = web.Application(middlewares=[guard], client_max_size=MAX_BODY_BYTES)
    app.add_routes(routes)
    # An access log would hold a seat's secret.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2, handler_cancellation=True)
    await runner.setup()
    try:
        await web.SockSite(runner, listener, backlog=256).start()
        yield
    finally:
        await runner.cleanup()
