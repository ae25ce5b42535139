"""A real `touche serve`, and the browser pages that are open on it."""

import os
import re
import subprocess
from urllib.parse import urlsplit

from commands import TOUCHE

PATIENCE_MS = 120_000
"""The first solve may have to compile."""
LAPTOP, PHONE = {"width": 1366, "height": 800}, {"width": 360, "height": 740}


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
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("request", self._requested)
        page = context.new_page()
        page.goto(address)
        return page

    def seat(self, gm, name):
        return self.open(gm.get_by_role("textbox", name=f"{name}'s link").input_value(), PHONE)

    def _logged(self, message):
        if message.type in ("error", "warning") and not any(part in message.text for part in self.expected):
            self.faults.append(message.text)

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.server.url}/"):
            self.faults.append(request.url)
