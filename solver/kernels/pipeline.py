"""Passing rows through a line of tasks, on several threads."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

Task = Callable[[int], object]

# How many rows may be under way at once.
ROWS_AHEAD = 8


def pipelined(tasks: Sequence[Task], rows: range, threads: int) -> Generator[int, None, None]:
    """Call every task with every row, on up to so many `threads`.

    A task gets the rows in order, and gets each one after the task before it has finished that row. Any
    thread takes any task, so that a slow core holds up no other. An error in a task is raised here.

    Yields:
        Each row, once the last task has finished it. Close the generator to stop the work.
    """
    if threads == 1:
        for row in rows:
            for task in tasks:
                task(row)
            yield row
        return

    executor = ThreadPoolExecutor(min(threads, len(tasks)))
    try:
        latest: list[Future[int] | None] = [None] * len(tasks)
        finishing = deque[Future[int]]()
        # Each task is a row behind the one before, so that what it needs is seldom still running.
        for step in range(len(rows) + len(tasks) - 1):
            previous = latest.copy()
            for place, task in enumerate(tasks):
                if 0 <= step - place < len(rows):
                    # It waits for the task before it on this row, and for itself on the row before.
                    needs = previous[max(place - 1, 0) : place + 1]
                    latest[place] = executor.submit(_run_after, needs, task, rows[step - place])
            if latest[-1]:
                finishing.append(latest[-1])
            if len(finishing) > ROWS_AHEAD:
                yield finishing.popleft().result()
        yield from (each.result() for each in finishing)
    finally:
        # Dropping the work that has not started keeps Ctrl-C prompt.
        executor.shutdown(cancel_futures=True)


def _run_after(needs: list[Future[int] | None], task: Task, row: int) -> int:
    for each in filter(None, needs):
        each.result()
    task(row)
    return row
