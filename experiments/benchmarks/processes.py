"""Whole processes, against those that only import what we cannot do without."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

import psutil

from .measure import Row, Settings, Trial, compare, seconds

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS")}
_SOLVE, IMPORTS = ["-m", "touche", "solve", "duelist"], "import numba, scipy.optimize"


def start_up(settings: Settings) -> Iterator[Row]:
    """A small solve and `--help`, each as a new process with the kernels already compiled."""
    for words, peer, most in ((_SOLVE, IMPORTS, 2), (["-m", "touche", "--help"], "import numpy", 3)):
        process_seconds(words)
        yield against_import(
            " ".join(words[1:]), lambda w=words: 1 / process_seconds(w), peer, most, settings
        )


def first_run(settings: Settings) -> Iterator[Row]:
    """A small solve with an empty cache, so that the kernels are compiled."""

    def rate() -> float:
        with tempfile.TemporaryDirectory() as empty:
            return 1 / process_seconds(_SOLVE, NUMBA_CACHE_DIR=empty)

    yield against_import("touche solve duelist, compiling", rate, IMPORTS, 25, settings)


def against_import(work: str, ours: Trial, peer: str, most: float, settings: Settings) -> Row:
    """Compare with a process that runs the code `peer`. Ours may take `most` times as long."""

    def theirs() -> float:
        return 1 / process_seconds(["-c", peer])

    theirs()
    return compare(work, ours, peer, theirs, unit="runs/s", target=1 / most, settings=settings)


def process_seconds(words: Sequence[str], *, one_thread: bool = True, **variables: str) -> float:
    """How long Python takes with the arguments `words` and these `variables`, by default on one thread.

    Raises:
        CalledProcessError: The process failed.
    """
    env = os.environ | (_ONE_THREAD if one_thread else {}) | variables
    return seconds(lambda: subprocess.run([sys.executable, *words], env=env, capture_output=True, check=True))


def peak_memory(words: Sequence[str]) -> int:
    """The most bytes that Python holds with the arguments `words`. CalledProcessError if it fails."""
    peak, quiet = 0, subprocess.DEVNULL
    with psutil.Popen([sys.executable, *words], stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            # On Windows a virtual environment's Python is a launcher, and its child does the work.
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))
            time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return peak
