"""Tasks on a Dask cluster. Joblib's Dask backend would run them here, if the cluster had one thread."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, TypeVar

from ...rules.errors import InputError, shown
from ..quiet import logging_from

# How many seconds to wait for the scheduler, or for a worker to join.
_PATIENCE = 10

Task = TypeVar("Task")
Result = TypeVar("Result")


class WorkersError(InputError):
    """The work had begun, and may go on once the workers or their cluster are mended."""


def on_cluster(scheduler: str, work: Callable[[Task], Result], tasks: Iterator[Task]) -> Iterator[Result]:
    """Do tasks on a cluster. Two are kept out for each thread that it has, so workers may come and go.

    Args:
        scheduler: The cluster's address.
        work: Does one task. Each worker must be able to import it.
        tasks: What it is called with.

    Yields:
        The results, as they finish.

    Raises:
        InputError: Dask is not installed, or the scheduler does not answer.
        WorkersError: The cluster has no workers, or failed during the work.
    """
    client = _connected(scheduler)
    # Dask logs a lost scheduler as pages of tracebacks.
    with logging_from(logging.CRITICAL, "distributed.client"), client:
        from distributed import KilledWorker

        running: set[Any] = set()
        try:
            while True:
                room = max(2 * _threads(client, scheduler) - len(running), 0)
                running |= {client.submit(work, task, pure=False) for task in islice(tasks, room)}
                if not running:
                    return
                for future in _finished(running):
                    running.remove(future)
                    yield future.result()
        except (KilledWorker, CancelledError, OSError, ImportError, RuntimeError) as error:
            cause = str(error).partition("\n")[0].rstrip(":")[:200]
            raise WorkersError(
                f"--scheduler: the cluster failed ({type(error).__name__}: {cause}). "
                "Check that it is up, and that each worker has this version of touche."
            ) from None


def _connected(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. In the folder of your clone of touche, run: "
            'python -m pip install ".[cluster]"'
        ) from None
    try:
        return Client(scheduler, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: {shown(scheduler)} does not answer ({error}). Check that it is running."
        ) from None


def _threads(client: Any, scheduler: str) -> int:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise WorkersError(
            f"--scheduler: {shown(scheduler)} has no workers. Start some with `dask worker ADDRESS`."
        ) from None
    return max(sum(client.nthreads().values()), 1)


def _finished(running: set[Any]) -> set[Any]:
    """The futures that are done. It gives up after a while, so that the caller can look for lost workers."""
    from distributed import wait

    try:
        found: Any = wait(running, _PATIENCE, "FIRST_COMPLETED")
    except TimeoutError:
        return set()
    return found.done
