"""A study's points, in parallel: through joblib on this computer, or on a Dask cluster."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

from joblib import Parallel, delayed, parallel_config

from ...rules.errors import InputError, shown
from .measures import measure
from .plan import Plan

BATCH = 16
"""Points in one task: enough to hide the cost of sending it, and little to lose."""
_CONNECT_SECONDS = 10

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


def run_points(plan: Plan, points: Iterable[int], jobs: int, scheduler: str | None) -> Iterator[list[Row]]:
    """Batches of rows, as they finish."""
    pending, size = iter(points), min(max(plan.size // (8 * jobs), 1), BATCH)
    batches = iter(lambda: list(islice(pending, size)), [])
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_connected(scheduler))
            stack.enter_context(parallel_config(backend="dask", wait_for_workers_timeout=_CONNECT_SECONDS))
        parallel = Parallel(-1 if scheduler else jobs, return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
        yield from parallel(delayed(measure_points)(plan, batch) for batch in batches)  # pyright: ignore[reportReturnType]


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
