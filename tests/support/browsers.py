"""A real browser for the tests that need one.

It is Chromium, which TOUCHE_CHROMIUM names if it is not on the PATH. With TOUCHE_NEEDS_BROWSER set, lacking
one is a failure. If TOUCHE_FIREFOX names an ordinary Firefox, the web pages are tested in that instead.
"""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
IN_FIREFOX = bool(os.environ.get("TOUCHE_FIREFOX"))
FIREFOX_SETTINGS = {
    # Playwright turns off most of Firefox's own connections. With no names looked up, the rest cannot start.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    # Playwright cannot ask an ordinary Firefox for reduced motion.
    "ui.prefersReducedMotion": 1,
}


def _stop(reason):
    (pytest.fail if os.environ.get("TOUCHE_NEEDS_BROWSER") else pytest.skip)(reason)


def _named_by(variable):
    """The path of the program that an environment variable names, or None if it is not set."""
    if not (name := os.environ.get(variable)):
        return None
    return shutil.which(name) or pytest.fail(f"{variable} is {name}, which is no program.")


def find_chromium():
    path = _named_by("TOUCHE_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if not path:
        _stop("The browser tests need Chromium. Put it on the PATH, or name it in TOUCHE_CHROMIUM.")
    return path


def _playwright():
    if not find_spec("playwright"):
        _stop("The browser tests need Playwright: pip install playwright")
    from playwright.sync_api import sync_playwright

    return sync_playwright()


@contextmanager
def chromium():
    path = find_chromium()
    with _playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=path, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@contextmanager
def firefox():
    path = _named_by("TOUCHE_FIREFOX")
    with _playwright() as playwright:
        # This channel speaks WebDriver BiDi, so it needs no Firefox of Playwright's own.
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=FIREFOX_SETTINGS
        )
        yield browser
        browser.close()


def chosen_browser():
    return firefox() if IN_FIREFOX else chromium()
