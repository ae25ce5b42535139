"""A study's points, in parallel: through joblib on this computer, or on a Dask cluster."""

import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

from joblib import Parallel, delayed, parallel_config

from ...rules.errors import InputError, shown
from ...solver.compiled import usable_cores
from .measures import measure
from .plan import Plan

# Work is counted in states. Setting up a point costs about as much as this many.
_POINT_WORK = 300
_TASK_WORK = 5000
"""About half a second: enough to hide the cost of sending a task, and little to lose."""
_WORTH_WORKERS = 60_000
_CONNECT_SECONDS = 10
RESUME = "What is done is kept, and the same command goes on from there."

Row = dict[str, Any]


def measure_points(plan: Plan, points: list[int]) -> list[Row]:
    """A point whose settings clash gets an `error`, and stops no other."""
    rows = []
    for point in points:
        try:
            rows.append({"point": point, **measure(plan.duel(plan.settings(point)))})
        except InputError as error:
            rows.append({"point": point, "error": str(error)})
    return rows


def run_points(
    plan: Plan, points: Iterable[int], count: int, jobs: int | None, scheduler: str | None
) -> Generator[list[Row], None, None]:
    """Batches of rows for these `count` points, as they finish. Without `jobs`, short work stays here."""
    work = _POINT_WORK + _largest_states(plan)
    jobs = jobs or (usable_cores() if count * work > _WORTH_WORKERS else 1)
    pending, size = iter(points), max(min(count // (8 * jobs), _TASK_WORK // work), 1)
    batches = iter(lambda: list(islice(pending, size)), [])
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_on_cluster(scheduler))
        workers = -1 if scheduler else min(jobs, count)
        parallel = Parallel(workers, return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
        # Joblib warns of the tasks that an interrupt cancels, which is no news to whoever stopped it.
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
        try:
            yield from parallel(delayed(measure_points)(plan, batch) for batch in batches)  # pyright: ignore[reportReturnType]
        except BrokenExecutor:
            raise InputError(
                f"a worker was killed, perhaps for lack of memory. {RESUME} Try fewer --jobs."
            ) from None


def _largest_states(plan: Plan) -> int:
    """A guess, from the last value of each axis."""
    try:
        return plan.duel(plan.settings(plan.size - 1)).odds.states
    except InputError:
        return plan.duel({}).odds.states


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[None]:
    with _connected(scheduler), parallel_config(backend="dask", wait_for_workers_timeout=_CONNECT_SECONDS):
        from distributed import KilledWorker

        try:
            yield
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise InputError(
                f"--scheduler: the cluster failed ({type(error).__name__}: {str(error)[:200]}). "
                f"Check that it is up, and that each worker has this version of touche. {RESUME}"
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
        client = Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler: {shown(scheduler)} does not answer ({error}). Check that it is running."
        ) from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(
            f"--scheduler: {shown(scheduler)} has no workers. Start some with: dask worker ADDRESS"
        ) from None
    return client
