"""A study of 10,000 matchups against one of 1,000: its speed, and whether its memory grows."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from .measure import Row, Settings

_SLACK = 0.9
"""Memory counts as level if the large study's is within this of the small one's."""


def large_study(settings: Settings) -> Iterator[Row]:
    """Once each, whatever the repeats, as it takes minutes."""
    small, large = (1, 2) if settings.quick else (1, 10)
    side = 1 if settings.quick else 10
    (rate, memory), (small_rate, small_memory) = (_run(count, side) for count in (large, small))
    speed = rate / small_rate
    work, peer = f"{large * side**3:,} matchups", f"{small * side**3:,} matchups"
    yield Row(
        f"A study of {work}",
        peer,
        "matchup",
        rate,
        small_rate,
        speed,
        (speed, speed),
        None,
    )
    # In the place of rates, so that more is better: how many such studies fit in a gigabyte.
    ratio = small_memory / memory
    yield Row(
        f"Peak memory for {work}",
        peer,
        "study in a GB",
        1e9 / memory,
        1e9 / small_memory,
        ratio,
        (ratio, ratio),
        _SLACK,
    )


def _run(count: int, side: int) -> tuple[float, int]:
    """Matchups a second, start-up included, and the peak memory of all its processes."""
    axes = f"a.ac=15..{14 + count}", f"b.ac=15..{14 + side}", f"a.bth=0..{side - 1}", f"b.bth=0..{side - 1}"
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "touche",
            "study",
            "duelist",
            "--hp",
            "4,4",
            "--no-plots",
            "--out",
            folder,
        ]
        start, peak = time.perf_counter(), 0
        with psutil.Popen(
            [*command, *(f"--vary={axis}" for axis in axes)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as study:
            while study.poll() is None:
                with suppress(psutil.Error):
                    peak = max(
                        peak, sum(each.memory_info().rss for each in (study, *study.children(recursive=True)))
                    )
                time.sleep(0.2)
        if study.returncode:
            raise RuntimeError(f"the study ended with status {study.returncode}")
        return count * side**3 / (time.perf_counter() - start), peak
