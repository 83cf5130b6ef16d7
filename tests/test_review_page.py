"""The review page, in a real browser, on a real `affront review`."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from browser import launched
from reviewing import WEEK, decided, make_project, read_csv, reviewing, write_csv
from running import wait_for

pytestmark = pytest.mark.slow

LAPTOP, PHONE = 1280, 375
HOSTILE = "<img src=x onerror=alert(1)></blockquote><script>alert(2)</script> \u202e idiot "


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


class Moderator:
    """At a laptop they use only the keyboard to work down the queue, and on a phone they tap."""

    def __init__(self, page, width):
        self.page, self.width = page, width

    def sees(self, selector, text):
        from playwright.sync_api import expect

        expect(self.page.locator(selector).first).to_contain_text(text, timeout=60_000)
        self.page.wait_for_selector("dialog[open], body:not(:has([aria-busy]))")
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.width
        if folder := os.environ.get("SCREENSHOTS"):
            name = re.sub(r"\W+", "-", text)[:40]
            self.page.screenshot(path=Path(folder, f"{self.width}-{name}.png"))

    def does(self, key, button):
        if self.width == PHONE:
            self.page.get_by_role("button", name=re.compile(rf"^{button}\s*$")).click()
        else:
            self.page.keyboard.press(key)

    def goes_to(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def signs_in(self, name, key=None):
        self.page.fill("#login [name=moderator]", name)
        if key:
            self.page.fill("#login [name=key]", key)
        self.page.keyboard.press("Enter")


@contextmanager
def moderator(browser, url, width=LAPTOP):
    """Checks that the page has no fault, breaks no rule of its own and loads nothing else."""
    with browser.new_context(viewport={"width": width, "height": 720}) as context:
        page, faults, requests = context.new_page(), [], []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        yield Moderator(page, width)
        assert not faults
        assert all(address.removeprefix("blob:").startswith(url) for address in requests)


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_a_moderators_week(browser, tmp_path, width):
    project = make_project(tmp_path)
    with (
        reviewing("--project", project.folder) as server,
        moderator(browser, server.url, width) as mo,
    ):
        page = mo.page
        mo.sees("#card", "I know where you live")
        mo.sees("#card .chips", "Threat")
        mo.does("r", "Remove")
        mo.sees("#card mark", "You are an idiot")
        mo.does("k", "Keep")
        mo.sees("#card", "1 undecided repeat")
        mo.does("u", "Undo")
        mo.sees("#done", "Undone: kept 1 post")
        mo.does("s", "Skip")
        mo.sees("#card", "posted 2 times")
        mo.does("Shift+R", "Remove all 2")
        mo.sees("#done", "Removed 2 posts")
        assert decided(project) == {"4": "remove", "5": "remove", "6": "remove"}

        mo.does("b", "Blur text")
        mo.sees("#card", "View the text")
        blur = "getComputedStyle(document.querySelector('blockquote')).filter"
        assert "blur" in page.evaluate(blur)
        mo.does("v", "View the text")
        assert page.evaluate(blur) == "none"
        mo.does("b", "Blur text")

        mo.goes_to("Policy")
        page.fill("[name=allow]", "damn")
        page.get_by_role("button", name="Save and apply").click()
        mo.sees("#applied", "The queue had 1 post, and now has 0")
        mo.goes_to("Queue")
        mo.sees("#card", "The queue is clear")
        mo.goes_to("Look again at 1 skipped post")
        mo.sees("#card", "Skipped by")
        mo.does("r", "Remove")
        mo.sees("#card", "No posts match")

        mo.goes_to("Data")
        edited = [*WEEK[0][:3], "Thanks for nothing, idiot"]
        later = [
            [str(at), "eve", "2026-05-19", f"whatever, buy my pills {at}"] for at in (9, 10, 11)
        ]
        page.set_input_files(
            "#add input", write_csv(tmp_path / "next.csv", [edited, *WEEK[1:], *later])
        )
        page.get_by_role("button", name="Add", exact=True).click()
        mo.sees("#added", "4 new post(s), 4 of them flagged; 7 seen before")
        mo.goes_to("Queue")
        mo.sees("#card", "Before, it said: Thanks, that helped")
        if width == PHONE:
            page.focus("[name=search]")
        else:
            page.keyboard.press("/")
        page.keyboard.type("PILLS\n")
        mo.sees("#count", "3 posts")
        mo.does("a", "Decide on all…")
        mo.sees("#question", "Decide on 3 posts?")
        page.get_by_role("button", name="Remove 3").press("Enter")
        mo.sees("#done", "Removed 3 posts")
        page.reload()
        mo.sees("#count", "0 posts")
        mo.does("u", "Undo")
        mo.sees("#done", "Undone: removed 3 posts")

        mo.goes_to("Figures")
        mo.sees("#figures", "4 removed, 0 kept")
        mo.goes_to("cy")
        mo.sees("#count", "2 posts")
        page.select_option("#filter [name=category]", "threat")
        mo.sees("#count", "1 post")

        mo.goes_to("Data")
        page.fill("#erase [name=author]", "eve")
        page.keyboard.press("Enter")
        mo.sees("#question", "This cannot be undone")
        page.get_by_role("button", name="Erase 3 posts").click()
        mo.sees("#erased", "Erased 3 posts")
        page.select_option("[name=format]", "csv")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        rows = read_csv(download.value.path())
    assert [row["decision"] for row in rows] == ["", "", *["remove"] * 4, "", "", ""]


def test_two_moderators_with_a_key(browser, tmp_path):
    project = make_project(tmp_path)
    with (
        reviewing("--project", project.folder, key="sésame 1") as server,
        moderator(browser, server.url) as ana,
        moderator(browser, server.url, PHONE) as bo,
    ):
        ana.sees("#login[open]", "Who is reviewing?")
        assert ana.page.inner_text(".refusal") == ""
        ana.signs_in("Ana", "sésame 1")
        ana.sees("#card", "I know where you live")
        bo.signs_in("Bo", "wrong")
        bo.sees("#login[open]", "That is not the key")
        bo.signs_in("Bo", "sésame 1")
        bo.sees("#card", "You are an idiot")
        bo.page.locator("#list button").first.click()
        bo.sees("#problem", "Someone else has that post open")

        bo.does("a", "Decide on all…")
        bo.page.get_by_role("button", name="Keep 5").click()
        bo.sees("#done", "Kept 5 posts")
        ana.does("r", "Remove")
        ana.sees("#problem", "Bo has kept this post meanwhile")
        assert decided(project)["4"] == "keep"
        ana.does("r", "Remove")
        ana.sees("#done", "Removed 1 post")
        assert decided(project)["4"] == "remove"


@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_hostile_posts_stay_text_and_failures_are_shown(browser, tmp_path, width):
    project = make_project(tmp_path, rows=[])
    with (
        reviewing("--project", project.folder) as server,
        moderator(browser, server.url, width) as mo,
    ):
        mo.sees("#card", "No posts yet")
        mo.goes_to("Figures")
        mo.sees("#figures", "No flagged post has a time")
        mo.goes_to("Data")
        (tmp_path / "posts.pdf").write_text("%PDF-1.7")
        rows = [[HOSTILE, HOSTILE * 3, "2026-05-04", HOSTILE + "w" * 3000]]
        for file, where, answer in (
            (tmp_path / "posts.pdf", "#problem", "cannot read posts.pdf"),
            (write_csv(tmp_path / "<b>.csv", rows), "#added", "1 new"),
        ):
            mo.page.set_input_files("#add input", file)
            mo.page.get_by_role("button", name="Add", exact=True).click()
            mo.sees(where, answer)
        for view in "Figures", "Queue":
            mo.goes_to(view)
            mo.sees(f"#{view.lower()}", "<img src=x onerror")
        mo.sees("blockquote", HOSTILE.partition("\u202e")[0])
        assert mo.page.locator("main img, main script").count() == 0

        server.kill()
        server.wait()
        mo.does("r", "Remove")
        mo.sees("#problem", "The server does not answer")
        assert mo.page.inner_text("#done") == ""


def test_the_demo_learns_while_a_moderator_works(browser, tmp_path):
    with (
        reviewing("--demo", "--project", tmp_path / "demo") as server,
        moderator(browser, server.url) as mo,
    ):
        mo.sees("#count", "to review")
        for done in range(16):
            mo.does("r" if done % 2 else "k", "")
            mo.sees("#done", "Removed" if done % 2 else "Kept")
        wait_for((tmp_path / "demo/learned.json").exists)
        mo.goes_to("Figures")
        mo.sees("#figures", "The model has learned from")
