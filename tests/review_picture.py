"""Makes docs/review.png from the demo: python tests/review_picture.py [OPTIONS of the command]."""

import sys

from browser import launched
from reviewing import reviewing
from tiny import ROOT

with reviewing("--demo", *sys.argv[1:]) as server, launched() as browser:
    page = browser.new_page(viewport={"width": 1180, "height": 580}, device_scale_factor=1.5)
    page.set_default_timeout(120_000)
    page.add_init_script("localStorage.moderator = 'Hazel'")
    page.goto(server.url)
    page.wait_for_selector("#card blockquote")
    page.keyboard.press("r")
    page.wait_for_selector("#undo:visible")
    page.wait_for_selector("[aria-busy]", state="detached")
    page.get_by_role("button", name="new compost bays").dispatch_event("click")
    page.wait_for_selector("#card blockquote:has-text('compost') mark")
    page.screenshot(path=ROOT / "docs/review.png")
