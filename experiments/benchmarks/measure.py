"""What a benchmark is, and how its rows are timed."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from statistics import median
from typing import Any

import psutil

Trial = Callable[[], float]
"""Does the work once, and gives its rate."""


@dataclass(frozen=True)
class Settings:
    repeats: int = 5
    quick: bool = False
    """Tiny sizes, which only show that a benchmark runs."""


@dataclass(frozen=True)
class Row:
    """More is better. The rates and the ratio are medians over the repeats."""

    work: str
    peer: str
    unit: str
    rate: float
    peer_rate: float
    ratio: float
    spread: tuple[float, float]
    """The lowest and the highest ratio of a repeat."""
    target: float | None
    """The ratio to reach."""


@dataclass(frozen=True)
class Benchmark:
    rows: Callable[[Settings], Iterator[Row]]
    needs: Mapping[str, str] = field(default_factory=dict)
    """For each module that its peers need, the distribution to install."""
    pinned: bool = True
    """To one core."""

    def missing(self) -> str | None:
        """If it cannot run, how to mend that."""
        absent = [package for module, package in self.needs.items() if find_spec(module) is None]
        return f"its peer is not installed. Run: pip install {' '.join(absent)}" if absent else None

    def run(self, settings: Settings) -> list[Row]:
        with one_core() if self.pinned else nullcontext():
            return list(self.rows(settings))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(
    work: str, ours: Trial, peer: str, theirs: Trial, *, unit: str, target: float | None, settings: Settings
) -> Row:
    """The two take turns, so that a busy spell slows both. Warm both up first: every trial counts."""
    pairs = [(ours(), theirs()) for _ in range(settings.repeats)]
    rate, peer_rate = (median(rates) for rates in zip(*pairs, strict=True))
    ratios = [mine / other for mine, other in pairs]
    return Row(work, peer, unit, rate, peer_rate, median(ratios), (min(ratios), max(ratios)), target)


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this process, and those that it starts, to one core. macOS cannot."""
    process: Any = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    usual = process.cpu_affinity()
    _pin(usual[-1:])
    try:
        yield
    finally:
        _pin(usual)


def _pin(cores: list[int]) -> None:
    # Linux pins each thread by itself, and NumPy's have already started.
    tasks = [thread.id for thread in psutil.Process().threads()] if psutil.LINUX else [None]
    for task in tasks:
        with suppress(psutil.NoSuchProcess):
            process: Any = psutil.Process(task)
            process.cpu_affinity(cores)
