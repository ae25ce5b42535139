"""Passing rows through a line of tasks, on several threads."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

Task = Callable[[int], object]

_ROWS_AHEAD = 8


def pipelined(tasks: Sequence[Task], rows: range, threads: int) -> Generator[int, None, None]:
    """Gives each row when it is done. A task gets the rows in order, each after the task before it.

    Any thread takes any task, so that a slow core holds up no other.
    """
    if threads == 1:
        for row in rows:
            for task in tasks:
                task(row)
            yield row
        return
    pool = ThreadPoolExecutor(min(threads, len(tasks)))
    try:
        latest: list[Future[int] | None] = [None] * len(tasks)
        ending = deque[Future[int]]()
        # Each task is a row behind the one before, so that what it needs is seldom still running.
        for step in range(len(rows) + len(tasks) - 1):
            needed = latest.copy()
            for place, task in enumerate(tasks):
                if 0 <= step - place < len(rows):
                    needs = needed[max(place - 1, 0) : place + 1]
                    latest[place] = pool.submit(_after, needs, task, rows[step - place])
            if latest[-1]:
                ending.append(latest[-1])
            if len(ending) > _ROWS_AHEAD:
                yield ending.popleft().result()
        yield from (each.result() for each in ending)
    finally:
        pool.shutdown(cancel_futures=True)  # keeps Ctrl-C prompt


def _after(needs: list[Future[int] | None], task: Task, row: int) -> int:
    for each in filter(None, needs):
        each.result()
    task(row)
    return row
