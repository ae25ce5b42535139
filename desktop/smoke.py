"""Try a built app as a game master would: python desktop/smoke.py dist/Touche

A copy runs in a temporary folder, with no Python on its PATH and a data folder of its own. A stand-in for the
browser notes each link that the app opens. This script needs only the standard library.
"""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qs, urlsplit

USUAL_PORT = 8642
GAMES = {"conflict", "duelist", "flurry", "joust"}
# The first duel waits for the solver to be compiled.
PATIENCE_SECONDS = 600
MOST_ANSWERS = 500
BROWSER = "import pathlib, sys; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])"


class RefusedError(Exception):
    """The server found a request's input wrong."""


class Page:
    """The requests that the page at `link` would make."""

    def __init__(self, link: str) -> None:
        parts = urlsplit(link)
        self.link, self.port = link, parts.port
        self._headers = {"content-type": "application/json"}
        for token in parse_qs(parts.query).get("token", []):
            self._headers["authorization"] = f"Bearer {token}"

    def read(self, path: str, body: object = None) -> bytes:
        """POST `body`, or GET if there is none, and ask again for as long as the work is unfinished."""
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body))
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as connection:
                connection.request(method, path, sent, self._headers)
                response = connection.getresponse()
                reply = response.read()
            if response.status == 422:
                raise RefusedError(f"{path}: {reply!r}")
            if response.status != 202:
                assert response.status == 200, f"{path}: {response.status} {reply!r}"
                return reply
        raise TimeoutError(path)

    def ask(self, path: str, body: object = None) -> Any:
        """Like `read`, for a route of the API."""
        return json.loads(self.read(f"/api/{path}", body))


class App:
    """A copy of the built `folder`, inside `scratch`."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = scratch / "Touché app"
        # The default way to copy a file calls a function of Windows that Wine 8 lacks.
        shutil.copytree(folder, self.folder, symlinks=True, copy_function=shutil.copy)
        self.home, self._opened = scratch / "home", scratch / "opened.txt"
        # With no DISPLAY among them, the app opens no terminal on Linux.
        kept = ("SYSTEMROOT", "TEMP", "TMP", "HOME", "USERPROFILE", "LANG", "WINE")
        self._variables = {name: value for name, value in os.environ.items() if name.startswith(kept)}
        script = scratch / "browser.py"
        script.write_text(BROWSER, encoding="utf-8")
        browser = shlex.join([sys.executable, str(script), str(self._opened), "%s"])
        self._variables |= {"PATH": str(scratch), "TOUCHE_HOME": str(self.home), "BROWSER": browser}

    @contextmanager
    def double_clicked(self, name: str) -> Iterator["subprocess.Popen[bytes]"]:
        """Start one of the two programs. At the end of the block it is killed, as if it had crashed."""
        self._opened.write_text("", encoding="utf-8")
        program = self.folder / (f"{name}.exe" if sys.platform == "win32" else name)
        with subprocess.Popen(
            [program], cwd=self.folder.parent, env=self._variables, stdin=subprocess.PIPE
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def page_opened_by(self, process: "subprocess.Popen[bytes]") -> Page:
        """Wait until the browser is given a link."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (link := self._opened.read_text(encoding="utf-8")):
            assert process.poll() in (None, 0), "the app failed"
            assert time.monotonic() < deadline, "the app opened no page"
            time.sleep(0.2)
        return Page(link)


def answer_at_random(page: Page, view: Any, rng: Random) -> Any:
    """Make the player's next choice or guess, and return the new view."""
    need = view["needs"][0]
    texts = [move["name"] for move in view["moves"]] if need["kind"] == "guess" else view["choices"]
    for text in rng.sample(texts, len(texts)):
        # A game may bar some choices for a round.
        with suppress(RefusedError):
            return page.ask(f"duels/{view['number']}/answers", {"turn": need["turn"], "text": text})
    raise AssertionError(f"every answer to {need} was refused")


def play(page: Page, variant: str, opponent: str) -> None:
    """Play a whole duel, and read its review and any card."""
    view = page.ask("duels", {"variant": variant, "opponent": opponent, "key": os.urandom(8).hex()})
    rng = Random(0)
    for _ in range(MOST_ANSWERS):
        view = answer_at_random(page, view, rng)
        if view["winner"]:
            break
    assert view["winner"], "the duel did not end"
    page.ask(f"duels/{view['number']}/review")
    assert b"<svg" in page.read(f"/api/duels/{view['number']}/qr/a")
    if opponent == "noble" and view["has_card"]:
        assert b"<table" in page.read(f"/api/duels/{view['number']}/card")
    print(f"ok: {variant} against {opponent}, winner {view['winner']}", flush=True)


def play_every_game(page: Page) -> None:
    """Play each game against a noble and against each of its networks."""
    assert b"<html" in page.read("/")
    games = page.ask("choices")["games"]
    assert {game["variant"] for game in games} >= GAMES
    assert {network["opponent"] for game in games for network in game["networks"]} == {"ppo", "network"}
    for game in games:
        for opponent in ("noble", *(network["opponent"] for network in game["networks"])):
            play(page, game["variant"], opponent)
        for route in ("odds", "explore"):
            page.ask(route, {"variant": game["variant"]})


def check_second_click(app: App, page: Page) -> None:
    """Another double click must open the same page, and end."""
    with app.double_clicked("Touche") as second:
        assert app.page_opened_by(second).link == page.link
        assert second.wait(PATIENCE_SECONDS) == 0
    print("ok: a second double click opens the running copy", flush=True)


def main(folder: Path) -> None:
    """Run every check on the app in `folder`."""
    assert not list(folder.rglob("libtorch*")) + list(folder.rglob("torch*.dll")), "the app holds torch"
    assert list(folder.rglob("kernel_cache.py")), "the app lacks the source that names its cache of kernels"
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ExitStack() as stack:
        app = App(folder, Path(scratch))
        # If this fails, another program has the usual port, which serves as well.
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", USUAL_PORT)))

        with app.double_clicked("Touche") as first:
            page = app.page_opened_by(first)
            assert page.port != USUAL_PORT
            check_second_click(app, page)
            play_every_game(page)
            saved = page.ask("duels")
        assert list(app.home.glob("cache/kernels-*/*.bin")), "the compiled kernels were not kept"

        with app.double_clicked("Touche with phones") as restarted:
            page = app.page_opened_by(restarted)
            assert "token=" in page.link
            assert page.ask("duels") == saved
            print("ok: it starts for phones after a crash, with every duel saved", flush=True)
            check_second_click(app, page)
    print("The app works.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit("Give the app's folder, as in: python desktop/smoke.py dist/Touche")
    main(Path(sys.argv[1]))
