"""Many duels at once on a real server, over loopback. It has no peer, so each ratio is to a limit."""

import gc
import json
import math
import os
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from ...sheets.storage.home import cache_folder
from .measure import Row, Settings

DUELS = 200
# How many moves the player makes in each duel.
MOVES = 20
# The target is that SHARE of all moves are answered within LIMIT seconds.
LIMIT = 0.1
SHARE = 0.95
# The mean seconds between a table's moves. People take far longer.
PAUSE = 2.0
# The longest that a page asks a long poll to wait.
_WAIT_SECONDS = 25
# A duel has two connections, and the rest is room to spare.
_FILES_PER_DUEL = 5
# A server is idle once it has used no more than this share of a core for this long.
_IDLE_PERCENT = 10
_LOOK_SECONDS = 0.3
# No duel can end within MOVES, so that all are in play throughout.
_SHEET = {"hp": 41, "ac": 14, "bth": 4, "damage": "1"}
_GAMES = ({"b": _SHEET | {"name": "Noble"}}, {"variant": "flurry", "rules": {"bouts": 41}})


@dataclass
class Told:
    """What the clients of one duel were told."""

    number: int
    answers: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    """Each answer that was accepted, with the place of its event."""
    versions: list[int] = field(default_factory=list)
    """The last that the player saw, and the last that the game master saw."""


class _Trial(NamedTuple):
    """Each move's delay and the whole trial's, in seconds, with the events that were made and lost."""

    delays: list[float]
    seconds: float
    events: int
    lost: int


def load(settings: Settings) -> Iterator[Row]:
    """Start a server, and give rows for its delays and lost events, with pauses between moves and without."""
    duels, moves, pause = (2, 3, 0.01) if settings.quick else (DUELS, MOVES, PAUSE)
    _allow_open_files(_FILES_PER_DUEL * duels)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, _server(folder) as port:
        database = Path(folder) / "duels.sqlite"
        # This trial is not counted: it lets the server compile its kernels and solve both duels.
        _trial(port, database, duels=2, moves=3, pause=0)
        # The trial with no pause has no target. It shows how many moves a second the server can take.
        for rest, repeats in ((pause, settings.repeats), (0, 1)):
            trials = [_trial(port, database, duels, moves, rest) for _ in range(repeats)]
            pacing = f"{rest:g} s pause" if rest else "no pause"
            yield from _rows(f"{duels} duels, {pacing}", trials, has_target=rest > 0)


def _rows(work: str, trials: list[_Trial], has_target: bool) -> Iterator[Row]:
    def row(what: str, peer: str, unit: str, pairs: list[tuple[float, float]], target: float | None) -> Row:
        """`pairs` has our rate and the one that it is measured against, for each trial."""
        ours, theirs = (median(rates) for rates in zip(*pairs, strict=True))
        ratios = [mine / other for mine, other in pairs]
        return Row(
            f"{work}: {what}", peer, unit, ours, theirs, median(ratios), (min(ratios), max(ratios)), target
        )

    limit = f"{1000 * LIMIT:g} ms"
    pairs = []
    for trial in trials:
        in_time = sum(delay <= LIMIT for delay in trial.delays)
        pairs.append((in_time / trial.seconds, len(trial.delays) / trial.seconds))
    yield row(f"within {limit}", "all moves", "moves/s", pairs, SHARE if has_target else None)

    percentiles = [sorted(trial.delays)[math.ceil(SHARE * len(trial.delays)) - 1] for trial in trials]
    pairs = [(1 / delay, 1 / LIMIT) for delay in percentiles]
    what = f"95th percentile, {1000 * median(percentiles):.0f} ms"
    yield row(what, f"a limit of {limit}", "moves/s", pairs, 1 if has_target else None)

    # The trials are summed, since a median would hide a loss in one of them.
    seconds = sum(trial.seconds for trial in trials)
    events = sum(trial.events for trial in trials)
    lost = sum(trial.lost for trial in trials)
    pairs = [((events - lost) / seconds, events / seconds)]
    yield row(f"{lost} of {events:,} events lost", "all events", "events/s", pairs, 1)


def _allow_open_files(count: int) -> None:
    """Raise this process's limit, which the server inherits. On macOS it is only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


@contextmanager
def _server(home: str) -> Iterator[int]:
    """Run `touche serve` with its files in `home`, and give its port."""
    command = [sys.executable, "-m", "touche", "serve", "--port", "0", "--no-browser"]
    variables = {"NUMBA_CACHE_DIR": str(cache_folder()), **os.environ, "TOUCHE_HOME": home}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as process:
        try:
            found = process.stdout and re.search(rb"127\.0\.0\.1:(\d+)", process.stdout.readline())
            if not found:
                raise RuntimeError("touche serve did not start")
            _wait_until_idle(psutil.Process(process.pid))
            yield int(found[1])
        finally:
            process.kill()


def _wait_until_idle(server: psutil.Process) -> None:
    """Wait for a new server to finish compiling in the background, which would take half of its time."""
    # In a virtual environment on Windows, the process that was started only launches the server.
    processes = [server, *server.children()]
    while any(each.cpu_percent(_LOOK_SECONDS) > _IDLE_PERCENT for each in processes):
        pass


@contextmanager
def _without_collections() -> Iterator[None]:
    """Stop the clients' own garbage collections, which would count as the server's delay."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _ask(connection: HTTPConnection, path: str, body: object = None) -> dict[str, Any]:
    """POST `body`, or GET if there is none, and ask again for as long as the work is unfinished."""
    while True:
        sent = json.dumps(body).encode() if body else None
        connection.request("POST" if body else "GET", path, sent, {"content-type": "application/json"})
        response = connection.getresponse()
        reply = json.loads(response.read())
        if response.status == 200:
            return reply
        if response.status != 202:
            raise RuntimeError(f"the server answered {response.status}: {reply}")


def _connect(port: int) -> closing[HTTPConnection]:
    return closing(HTTPConnection("127.0.0.1", port, timeout=60))


def _request(table: int) -> dict[str, Any]:
    """A duel to start. Each table has its own character, so the server can share nothing between two."""
    return _GAMES[table % len(_GAMES)] | {
        "a": _SHEET | {"name": f"Player {table}"},
        "key": os.urandom(8).hex(),
    }


def _trial(port: int, database: Path, duels: int, moves: int, pause: float) -> _Trial:
    """Play the duels at once, each with one thread for its player and one for its game master's screen."""
    with _connect(port) as connection:
        views = [_ask(connection, "/api/duels", _request(table)) for table in range(duels)]
    told = [Told(view["number"]) for view in views]
    delays: list[float] = []

    # For each duel, the version at which its last move is made, once that is known.
    last_places: dict[int, int] = {}

    def play(view: dict[str, Any], log: Told) -> None:
        token = view["links"]["a"].rpartition("/")[2]
        rng = Random(log.number)
        with _connect(port) as connection:
            for move in range(moves):
                # The tables begin at different moments, and do not keep in step.
                time.sleep(pause * (rng.uniform(0.5, 1.5) if move else rng.random()))
                need, place = view["needs"][0], view["version"]
                if move == moves - 1:
                    last_places[log.number] = place
                text = (
                    rng.choice(view["moves"])["name"]
                    if need["kind"] == "guess"
                    else rng.choice(view["choices"])
                )
                answer = {"turn": need["turn"], "text": text}
                start = time.perf_counter()
                view = _ask(connection, f"/api/seats/{token}/answers", answer)
                delays.append(time.perf_counter() - start)
                log.answers.append((place, answer))
            log.versions.append(view["version"])

    def watch(view: dict[str, Any], log: Told, player: Future[None]) -> None:
        with _connect(port) as connection:
            while view["version"] <= last_places.get(log.number, math.inf):
                view = _ask(
                    connection, f"/api/duels/{log.number}?after={view['version']}&wait={_WAIT_SECONDS}"
                )
                if player.done() and player.exception():
                    return
            log.versions.append(view["version"])

    with _without_collections(), ThreadPoolExecutor(2 * duels) as pool:
        start = time.perf_counter()
        players = [pool.submit(play, *each) for each in zip(views, told, strict=True)]
        watchers = [pool.submit(watch, *each) for each in zip(views, told, players, strict=True)]
        for player in players:
            player.result()
        seconds = time.perf_counter() - start
        for watcher in watchers:
            watcher.result()
    events = sum(max(log.versions) for log in told)
    return _Trial(delays, seconds, events, sum(lost_events(database, log) for log in told))


def lost_events(database: Path, told: Told) -> int:
    """How many of a duel's events are missing from `database`, differ from what was sent, or went unseen."""
    with closing(sqlite3.connect(database)) as db:
        rows = db.execute("SELECT number, event FROM events WHERE duel = ?", (told.number,))
        saved = {place: json.loads(event) for place, event in rows}
    places = {*range(max(told.versions)), *saved}
    lost = {place for place in places if place not in saved or place >= min(told.versions)}
    lost |= {place for place, answer in told.answers if not answer.items() <= saved.get(place, {}).items()}
    return len(lost)
