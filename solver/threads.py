"""Independent pieces of work, on several threads. The kernels run without the GIL, so each gets a core."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

Result = TypeVar("Result")

# On Windows an endless wait cannot be interrupted, so Ctrl+C is looked for after so many seconds.
_WAIT_SECONDS = 0.1

# In a job of `side_by_side`, this is set once nobody waits for its result.
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def side_by_side(jobs: Sequence[Callable[[], Result]], threads: int) -> list[Result]:
    """The results of the `jobs`, in order, from up to so many `threads`.

    The first error, or Ctrl+C, is raised here, and the other jobs then stop at their next `checkpoint`.
    """
    if min(threads, len(jobs)) <= 1 or is_in_job():
        return [job() for job in jobs]

    abandoned = threading.Event()

    def run(job: Callable[[], Result]) -> Result:
        _abandoned.set(abandoned)
        return job()

    executor = ThreadPoolExecutor(threads)
    try:
        futures = waiting = [executor.submit(copy_context().run, run, job) for job in jobs]
        while waiting:
            done, waiting = wait(waiting, _WAIT_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    finally:
        abandoned.set()
        executor.shutdown(cancel_futures=True)


def is_in_job() -> bool:
    """Whether this thread runs a job of `side_by_side`, so that the other cores are busy already."""
    return _abandoned.get() is not None


def checkpoint() -> None:
    """Raise CancelledError in a job whose result is no longer wanted. Long work calls this now and then."""
    abandoned = _abandoned.get()
    if abandoned and abandoned.is_set():
        raise CancelledError
