"""Measuring a study's points in parallel: through joblib on this computer, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from functools import partial
from itertools import islice
from typing import Any

from joblib import Parallel, delayed

from ...rules.errors import InputError
from ...solver.jit import usable_cores
from .cluster import WorkersError, on_cluster
from .measures import OwnMeasures, Row, columns, measure
from .plan import Plan, with_settings

MAX_JOBS = 256
RESUME = "What is done is kept, and the same command goes on from there."

# Work is counted in states. Setting up a point costs about as much as solving this many.
_POINT_WORK = 300
# Such a batch takes about half a second: enough to hide the cost of sending it, and little to lose.
_BATCH_WORK = 5000
# Less work than this is done before worker processes would have started.
_WORTH_WORKERS = 60_000
# Each worker gets at least so many batches, so that they all finish at about the same time.
_BATCHES_PER_WORKER = 8


def measure_points(plan: Plan, points: list[int], own: OwnMeasures | None = None) -> list[Row]:
    """A row for each of these points. One whose settings clash gets an `error`, and stops no other."""
    base, rows = plan.duel({}), []
    for point in points:
        try:
            duel = with_settings(base, plan.settings(point))
            if columns(duel) != columns(base):
                raise InputError("these settings change the moves. Give them a study of their own.")
            rows.append({"point": point, **measure(duel, own)})
        except InputError as error:
            rows.append({"point": point, "error": str(error)})
    return rows


def run_points(
    plan: Plan,
    points: Iterable[int],
    count: int,
    jobs: int | None,
    scheduler: str | None,
    own: OwnMeasures | None = None,
) -> Generator[list[Row], None, None]:
    """Measure some of a study's points.

    Args:
        plan: The study.
        points: The numbers of the points.
        count: How many they are.
        jobs: How many processes to use. By default one for short work, and all cores for long work.
        scheduler: The address of a Dask cluster to use instead.
        own: A user's further measures. They and the game are sent by value if no worker could import them.

    Yields:
        Batches of rows, as they finish.

    Raises:
        InputError: The cluster cannot be reached. It is a WorkersError if the work had begun.
    """
    point_work = _POINT_WORK + _estimated_states(plan)
    if jobs is None:
        jobs = usable_cores() if count * point_work > _WORTH_WORKERS else 1
    batch_size = min(count // (_BATCHES_PER_WORKER * jobs), _BATCH_WORK // point_work)
    batches = _in_batches(points, max(batch_size, 1))
    task = partial(measure_points, plan, own=own)
    try:
        if scheduler:
            yield from on_cluster(scheduler, task, batches)
        else:
            yield from _on_this_computer(min(jobs, count), task, batches)
    except BrokenExecutor:
        raise WorkersError("a worker was killed, perhaps for lack of memory. Try fewer jobs.") from None


def _in_batches(points: Iterable[int], size: int) -> Iterator[list[int]]:
    pending = iter(points)
    while batch := list(islice(pending, size)):
        yield batch


def _on_this_computer(
    jobs: int, task: Callable[[list[int]], list[Row]], batches: Iterator[list[int]]
) -> Iterator[Any]:
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
    # Joblib warns of the tasks that an interrupt cancels, which is no news to whoever stopped it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
        yield from parallel(map(delayed(task), batches))


def _estimated_states(plan: Plan) -> int:
    """The states of the last point, which is usually the largest."""
    try:
        return plan.duel(plan.settings(plan.size - 1)).odds.states
    except InputError:
        return plan.duel({}).odds.states
