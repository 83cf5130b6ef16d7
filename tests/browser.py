"""Opening a page in a real browser."""

import shutil
from contextlib import contextmanager

from running import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def launched():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def opened(path, width=1280):
    """The page, checked to stand alone and to fit that width."""
    with launched() as browser:
        page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(
            "document.images.length && [...document.images].every(i => i.naturalWidth)"
        )
        yield page
