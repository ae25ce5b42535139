"""A server, the browser pages that are open on it, and the fixtures that give them."""

import os
import re
import subprocess
from functools import cache
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from browsers import chosen_browser
from commands import TOUCHE
from web_cases import on_loopback

from touche.app.web.warming import warm_up

PATIENCE_MS = 30_000
LAPTOP, PHONE = {"width": 1366, "height": 800}, {"width": 360, "height": 740}
# Firefox reports two things that the pages' policies rightly refuse, and that no page asks for: the style
# "body {}", which Playwright adds for a screenshot, and Firefox's own request for the card's icon.
NOT_THE_PAGES_OWN = ("sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=", "favicon.ico because it violates")


class Server:
    def __init__(self, home):
        self.home, self.url = home, "http://127.0.0.1:0"

    def start(self):
        """On the same port as before."""
        self.process = subprocess.Popen(
            [*TOUCHE, "serve", "--no-browser", "--port", str(urlsplit(self.url).port)],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | {"TOUCHE_HOME": str(self.home), "PYTHONUNBUFFERED": "1"},
        )
        self.url = re.search(r"http://[\d.:]+", self.process.stdout.readline())[0]

    def kill(self):
        self.process.kill()
        self.process.communicate()


class Screens:
    """Each page is in a context of its own, and is watched for errors and for requests to other hosts."""

    def __init__(self, browser, server):
        self.browser, self.server, self.faults = browser, server, []
        self.expected = []
        """Parts of the console messages that a test brings about."""

    def open(self, address="/", size=LAPTOP):
        context = self.browser.new_context(viewport=size, base_url=self.server.url, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._logged)
        context.on("weberror", self._raised)
        context.on("request", self._requested)
        page = context.new_page()
        page.goto(address)
        return page

    def seat(self, gm, name):
        return self.open(gm.get_by_role("textbox", name=f"{name}'s link").input_value(), PHONE)

    def _logged(self, message):
        if message.type in ("error", "warning") and not any(part in message.text for part in self.expected):
            self.faults.append(message.text)

    def _raised(self, error):
        if not any(part in str(error.error) for part in NOT_THE_PAGES_OWN):
            self.faults.append(str(error.error))

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.server.url}/"):
            self.faults.append(request.url)


@cache
def compile_solver():
    """Compiling can outlast a page's patience, so it is done first. A server reads the result from disk."""
    warm_up()


@pytest.fixture(scope="module")
def browser():
    with chosen_browser() as browser:
        compile_solver()
        yield browser


@pytest.fixture
def server():
    """One in this process. A file that needs a real `touche serve` has its own fixture of this name."""
    with on_loopback() as client:
        yield SimpleNamespace(url=client.app.state.hall.access.local_url, client=client)


@pytest.fixture
def screens(browser, server):
    screens = Screens(browser, server)
    yield screens
    for context in browser.contexts:
        context.close()
    assert not screens.faults, screens.faults


def expect(within, selector=None):
    """Playwright's assertions on a page or a locator, or on the part of it that a selector finds."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    return expect(within.locator(selector) if selector else within)


def shows(page, selector, text):
    expect(page, selector).to_contain_text(text)


def type_in(field, text):
    """Type over a field's text, and leave it. In Firefox, Playwright's `fill` brings no change event."""
    field.select_text()
    field.press_sequentially(text)
    field.press("Tab")
