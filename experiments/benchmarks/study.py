"""A study of 10,000 matchups against one of 1,000: its speed, and whether its memory grows."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from .measure import Row, Settings

# Memory counts as level if the small study's is at least this share of the large one's.
_SLACK = 0.9
_COMMAND = (sys.executable, "-m", "touche", "study", "duelist", "--hp", "4,4", "--no-plots")


def large_study(settings: Settings) -> Iterator[Row]:
    """A row for speed and one for memory. Each study runs once, whatever the repeats, as it takes minutes."""
    side = 2 if settings.quick else 10
    (rate, memory), (small_rate, small_memory) = _run(side, side), _run(1, side)
    work, peer = f"{side**4:,} matchups", f"{side**3:,} matchups"
    speed, ratio = rate / small_rate, small_memory / memory
    yield Row(f"A study of {work}", peer, "matchups/s", rate, small_rate, speed, (speed, speed), None)
    # More must be better, so memory is given as how many such studies fit in a gigabyte.
    work, peer = f"Peak memory of {work}: {memory / 1e6:.0f} MB", f"{peer}: {small_memory / 1e6:.0f} MB"
    yield Row(work, peer, "studies/GB", 1e9 / memory, 1e9 / small_memory, ratio, (ratio, ratio), _SLACK)


def _run(count: int, side: int) -> tuple[float, int]:
    """Run a study of `count * side**3` matchups.

    Returns:
        Its matchups a second, start-up included, and the peak memory of all its processes in bytes.
    """
    axes = f"a.ac=15..{14 + count}", f"b.ac=15..{14 + side}", f"a.bth=0..{side - 1}", f"b.bth=0..{side - 1}"
    with tempfile.TemporaryDirectory() as folder:
        command = [*_COMMAND, "--out", str(Path(folder, "study")), *(f"--vary={axis}" for axis in axes)]
        log, start, peak = Path(folder, "log"), time.perf_counter(), 0
        with log.open("wb") as file, psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=file) as study:
            while study.poll() is None:
                with suppress(psutil.Error):
                    processes = study, *study.children(recursive=True)
                    peak = max(peak, sum(each.memory_info().rss for each in processes))
                time.sleep(0.2)
        if study.returncode:
            said = log.read_text(encoding="utf-8", errors="replace")[-500:]
            raise RuntimeError(f"the study ended with status {study.returncode}: {said}")
        return count * side**3 / (time.perf_counter() - start), peak
