"""What a benchmark is, and how its rows are timed."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from statistics import median
from typing import Any

import psutil

# A trial does the work once, and gives its rate.
Trial = Callable[[], float]


@dataclass(frozen=True)
class Settings:
    """How benchmarks are run.

    Attributes:
        repeats: How many times each side of a row is timed.
        quick: Whether to use tiny sizes, which only show that a benchmark runs.
    """

    repeats: int = 5
    quick: bool = False


@dataclass(frozen=True)
class Row:
    """One comparison with a peer. More is better, and the rates and the ratio are medians over the repeats.

    Attributes:
        work: What was measured.
        peer: What it was measured against.
        unit: The unit of both rates.
        rate: Our rate.
        peer_rate: The peer's rate.
        ratio: Our rate over the peer's.
        spread: The lowest and the highest ratio of a repeat.
        target: The ratio to reach, if there is one.
    """

    work: str
    peer: str
    unit: str
    rate: float
    peer_rate: float
    ratio: float
    spread: tuple[float, float]
    target: float | None


@dataclass(frozen=True)
class Benchmark:
    """Some comparisons that are run under one name.

    Attributes:
        rows: Measures them.
        needs: For each module that its peers need, the distribution to install.
        pinned: Whether it runs on one core.
        obstacle: Says why else it cannot run here, or gives None.
    """

    rows: Callable[[Settings], Iterator[Row]]
    needs: Mapping[str, str] = field(default_factory=dict)
    pinned: bool = True
    obstacle: Callable[[], str | None] | None = None

    def missing(self) -> str | None:
        """Why it cannot run and how to mend that, or None if it can run."""
        absent = [package for module, package in self.needs.items() if find_spec(module) is None]
        if absent:
            return f"its peer is not installed. Run: pip install {' '.join(absent)}"
        return self.obstacle() if self.obstacle else None

    def run(self, settings: Settings) -> list[Row]:
        """Measure every row with these `settings`."""
        with one_core() if self.pinned else nullcontext():
            return list(self.rows(settings))


def seconds(work: Callable[[], object]) -> float:
    """How long one call of `work` takes, by the wall clock."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(
    work: str, ours: Trial, peer: str, theirs: Trial, *, unit: str, target: float | None, settings: Settings
) -> Row:
    """Time our trial and the peer's in turns, so that a busy spell slows both.

    Args:
        work: What is measured, in words.
        ours: Our trial. Every call counts, so warm it up first.
        peer: The peer's name.
        theirs: The peer's trial, also warmed up.
        unit: The unit of the rates that the trials give.
        target: The ratio to reach, if there is one.
        settings: They give the number of repeats.
    """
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
