"""One figure that only rises, on standard error, for any wait that turns out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from .console import console, warn

if TYPE_CHECKING:
    from rich.progress import Progress

# A wait shows its figure after so long. With Python's own start, that is within its first second.
_QUIET_SECONDS = 0.75
# The time between two looks at the figure.
_TICK_SECONDS = 0.1
# The least time between two lines, where there is no terminal for a bar.
_LOG_SECONDS = 2.0
# Work may go on after its last report, so the figure never says that all is done.
_MOST_PERCENT = 99

# When the command began, until its first wait has taken that as its own beginning.
_command_began: float | None = None


def note_start_of_command() -> None:
    """Count the first wait from now, since the user also waits while libraries and files are read."""
    global _command_began
    _command_began = time.monotonic()


@contextmanager
def progress_shown(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show the progress of the block's work: as a bar on a terminal, and else in a line now and then.

    A timer shows it, so it appears even if the work has reported nothing yet. The block must not prompt.
    One wait is one block: if the work has several steps, share the figure out with `solver.progress.split`.

    Args:
        label: What is being done, such as "Solving".

    Yields:
        A function for the work to call, from any thread, with how much is done and how much there is in all.
    """
    global _command_began
    began = time.monotonic() if _command_began is None else _command_began
    _command_began = None
    display, is_over = Display(label, began), threading.Event()

    def keep_showing() -> None:
        # If standard error cannot be written, the work is still worth finishing.
        with suppress(Exception), display:
            while not is_over.wait(_TICK_SECONDS):
                display.tick(time.monotonic())

    timer = threading.Thread(target=keep_showing, daemon=True)
    timer.start()
    try:
        yield display.report
    finally:
        is_over.set()
        timer.join()


class Display:
    """The figure of one wait. As a context manager, it takes its bar away at the end.

    Args:
        label: What is being done.
        began: When the wait began, on the clock that `tick` is given.
    """

    def __init__(self, label: str, began: float) -> None:
        self._label = label
        self._due = began + _QUIET_SECONDS
        self._lock = threading.Lock()
        self._percent = 0
        self._percent_logged: int | None = None
        # It is made now, because an import would be slow in the timer's thread beside busy work.
        self._bar = _new_bar(label)

    def __enter__(self) -> "Display":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def report(self, done: int, total: int) -> None:
        """Note how far the work has come. A lower figure than an earlier one changes nothing."""
        with self._lock:
            self._percent = max(self._percent, min(100 * done // max(total, 1), _MOST_PERCENT))

    def tick(self, now: float) -> None:
        """Show the figure, if that is due."""
        if now < self._due:
            return
        percent = self._percent
        if bar := self._bar:
            bar.update(bar.task_ids[0], completed=percent)
            # Starting it again does nothing.
            bar.start()
            bar.refresh()
        elif percent != self._percent_logged:
            warn(f"{self._label}: {percent}%")
            self._percent_logged, self._due = percent, now + _LOG_SECONDS


def _new_bar(label: str) -> "Progress | None":
    """A bar that is not shown yet, or None if standard error cannot redraw a line."""
    if not (sys.stderr.isatty() and (screen := console(stderr=True)).is_interactive):
        return None
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

    # The spinner shows that the work is alive while the figure stands still, as it does for a compile.
    columns = TextColumn(label), BarColumn(), TaskProgressColumn(), SpinnerColumn("line")
    # What is printed to the same terminal meanwhile must go above the bar.
    shares_screen = sys.stdout.isatty()
    bar = Progress(
        *columns, console=screen, auto_refresh=False, transient=True, redirect_stdout=shares_screen
    )
    bar.add_task(label)
    return bar
