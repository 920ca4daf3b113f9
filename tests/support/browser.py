"""The system's Chromium, for tests of pages. Import its fixtures into a conftest.py."""

import shutil

import pytest

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
LOOPBACK_HOST = "pages.test"
"""The one name that resolves. Unlike localhost, the browser treats it as any plain HTTP host."""
NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--no-pings",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LOOPBACK_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
DESKTOP = {"width": 1440, "height": 900}
TABLET = {"width": 1024, "height": 768}
PHONE = {"width": 360, "height": 740}
DEADLINE_MS = 120_000


# Not for the whole session: playwright keeps an event loop running, which asyncio.run in other tests refuses.
@pytest.fixture(scope="module")
def chromium():
    executable = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if executable is None:
        pytest.skip("Chromium is not on PATH: install it to test the pages")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=DEADLINE_MS)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable, args=[*NO_NETWORK, *NO_GPU])
        # A window costs several times as much as a tab, so one stays open for `open_page`.
        window = browser.new_context(offline=True)
        window.set_default_timeout(DEADLINE_MS)
        window.new_page()
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """`open_page(path)` opens a page from disk. A script error, dialog or web request fails the test."""
    context = chromium.contexts[0]
    faults = []

    def note_request(request):
        if not request.url.startswith(("file:", "data:")):
            faults.append(f"request for {request.url}")

    def note_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def open_file(path, viewport=DESKTOP, fragment=""):
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("request", note_request)
        page.on("dialog", note_dialog)
        page.goto(path.resolve().as_uri() + fragment)
        return page

    yield open_file
    for page in context.pages[1:]:
        page.close()
    context.clear_permissions()
    assert not faults


@pytest.fixture
def visit(chromium):
    """`visit(url)` opens a served page. A script error or an outside request fails the test."""
    windows, faults = [], []

    def open_url(url, viewport=DESKTOP, **options):
        windows.append(window := chromium.new_context(viewport=viewport, **options))
        window.set_default_timeout(DEADLINE_MS)
        window.on("weberror", lambda error: faults.append(f"script error: {error.error}"))
        origin = "/".join(url.split("/")[:3])
        window.on(
            "request",
            lambda sent: sent.url.removeprefix("blob:").startswith(origin) or faults.append(sent.url),
        )
        page = window.new_page()
        page.goto(url)
        return page

    yield open_url
    for window in windows:
        window.close()
    assert not faults


def overflows_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def is_in_sight(locator):
    """All of it is in the window, and nothing hides it: no box that scrolls, and no bar that stays on top."""
    return locator.evaluate(
        """element => {
            const { left, right, top, bottom } = element.getBoundingClientRect();
            const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
            return left >= 0 && right <= innerWidth && shows(top + 2) && shows(bottom - 2);
        }"""
    )


def wait_for_video(page):
    page.wait_for_function("() => document.querySelector('video').readyState > 0")
    page.wait_for_function("() => !document.querySelector('video').seeking")
