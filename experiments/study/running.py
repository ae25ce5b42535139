"""A study's points, in parallel: through joblib on this computer, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from functools import partial
from itertools import islice
from typing import Any

from joblib import Parallel, delayed

from ...rules.errors import InputError
from ...solver.jit import usable_cores
from .cluster import ClusterError, on_cluster
from .measures import measure
from .plan import Plan

# Work is counted in states. Setting up a point costs about as much as this many.
_POINT_WORK = 300
_TASK_WORK = 5000
"""About half a second: enough to hide the cost of sending a task, and little to lose."""
_WORTH_WORKERS = 60_000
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
    task = partial(measure_points, plan)
    try:
        yield from (
            on_cluster(scheduler, task, batches) if scheduler else _here(min(jobs, count), task, batches)
        )
    except ClusterError as error:
        raise InputError(f"{error} {RESUME}") from None
    except BrokenExecutor:
        raise InputError(
            f"a worker was killed, perhaps for lack of memory. {RESUME} Try fewer --jobs."
        ) from None


def _here(jobs: int, task: Callable[[list[int]], list[Row]], batches: Iterator[list[int]]) -> Iterator[Any]:
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
    # Joblib warns of the tasks that an interrupt cancels, which is no news to whoever stopped it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
        yield from parallel(map(delayed(task), batches))


def _largest_states(plan: Plan) -> int:
    """A guess, from the last value of each axis."""
    try:
        return plan.duel(plan.settings(plan.size - 1)).odds.states
    except InputError:
        return plan.duel({}).odds.states
