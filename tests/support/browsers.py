"""A real browser for the tests that need one.

TOUCHE_CHROMIUM names it if it is not on the PATH. With TOUCHE_NEEDS_BROWSER set, lacking one is a failure.
"""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_chromium():
    stop = pytest.fail if os.environ.get("TOUCHE_NEEDS_BROWSER") else pytest.skip
    named = os.environ.get("TOUCHE_CHROMIUM")
    path = next(filter(None, map(shutil.which, [named] if named else NAMES)), None)
    if named and not path:
        pytest.fail(f"TOUCHE_CHROMIUM is {named}, which is no program.")
    if not path:
        stop("The browser tests need Chromium. Put it on the PATH, or name it in TOUCHE_CHROMIUM.")
    if not find_spec("playwright"):
        stop("The browser tests need Playwright: pip install playwright")
    return path


@contextmanager
def chromium():
    path = find_chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(executable_path=path, chromium_sandbox=not is_root)
        yield browser
        browser.close()
