"""Progress on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from .console import console, warn

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 5.0


@contextmanager
def progress_shown(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `report(done, total)`. A terminal gets a bar, and a pipe a line now and then."""
    with ExitStack() as stack:
        due: float | None = None
        show: Callable[[int, int], None] | None = None

        def report(done: int, total: int) -> None:
            nonlocal due, show
            now = time.monotonic()
            # The clock starts at the first report, so that compiling does not count.
            due = now + _QUIET_SECONDS if due is None else due
            if now < due:
                return
            if sys.stderr.isatty():
                show = show or _bar(stack, label)
                show(done, total)
            else:
                warn(f"{label}: {done / total:.0%}")
                due = now + _LOG_SECONDS

        yield report


def _bar(stack: ExitStack, label: str) -> Callable[[int, int], None]:
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=console(stderr=True), transient=True, redirect_stdout=False))
    task = bar.add_task(label)
    return lambda done, total: bar.update(task, completed=done, total=total)
