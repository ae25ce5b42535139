"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .console import console, warn

if TYPE_CHECKING:
    from rich.progress import Progress

# Work that takes less than this shows no progress.
_QUIET_SECONDS = 1.0
# The time between two lines of progress, where there is no terminal for a bar.
_LOG_SECONDS = 5.0


@contextmanager
def progress_shown(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show the progress of the block's work: as a bar on a terminal, and else in a line now and then.

    Args:
        label: What is being done, such as "Solving".

    Yields:
        A function for the work to call with how much is done, and how much there is in all.
    """
    reporter = _Reporter(label)
    try:
        yield reporter.report
    finally:
        reporter.close()


class _Reporter:
    def __init__(self, label: str) -> None:
        self._label = label
        self._due: float | None = None
        self._bar: Progress | None = None

    def report(self, done: int, total: int) -> None:
        now = time.monotonic()
        if self._due is None:
            # The clock starts at the first report, so that compiling does not count.
            self._due = now + _QUIET_SECONDS
        if now < self._due:
            return
        if sys.stderr.isatty():
            bar = self._bar or self._start_bar()
            bar.update(bar.task_ids[0], completed=done, total=total)
        else:
            warn(f"{self._label}: {done / total:.0%}")
            self._due = now + _LOG_SECONDS

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _start_bar(self) -> "Progress":
        from rich.progress import Progress

        self._bar = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
        self._bar.add_task(self._label)
        self._bar.start()
        return self._bar
