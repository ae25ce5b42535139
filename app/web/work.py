"""Solves, off the event loop and a few at a time, so that a long one holds up no duel."""

import asyncio
import queue
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from ...rules.duel import Duel
from ...rules.errors import InputError
from ...solver.equilibrium import Progress

# It allows 200 hit points each in a game of three stages.
MAX_STATES = 120_000
MAX_RUNNING = 2
MAX_WAITING = 30
_KEPT = 48
_PATIENCE_SECONDS = 0.8
_FORSAKEN_SECONDS = 5.0
"""A waiting solve that nobody has asked for in this long is dropped, as when a slider has moved on."""

Result = TypeVar("Result")


class UnfinishedError(Exception):
    """The work goes on. The same request, sent again, gets its result."""

    def __init__(self, progress: float) -> None:
        self.progress = progress


class BusyError(InputError):
    pass


def check_size(duel: Duel) -> None:
    states = duel.life[0] * duel.life[1] * len(duel.stages)
    if states > MAX_STATES:
        raise InputError(
            f"this duel has {states:,} states, and the web page takes {MAX_STATES:,}. "
            "Make it shorter, by its sheets or its rules, or use the command line."
        )


class _Job:
    def __init__(self, task: Callable[[Progress], Any]) -> None:
        self.task, self.progress, self.future = task, 0.0, Future[Any]()
        self.asked = time.monotonic()

    def run(self) -> None:
        def report(done: int, total: int) -> None:
            self.progress = min(done / max(total, 1), 1.0)

        if not self.future.set_running_or_notify_cancel():
            return
        try:
            self.future.set_result(self.task(report))
        except BaseException as error:
            self.future.set_exception(error)


class Work:
    """Use it from the event loop alone."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[Hashable, _Job] = OrderedDict()
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        # Daemons, so that Ctrl-C need not wait for a solve.
        for _ in range(MAX_RUNNING):
            threading.Thread(target=self._serve, daemon=True).start()

    def close(self) -> None:
        for _ in range(MAX_RUNNING):
            self._queue.put(None)

    def _serve(self) -> None:
        while job := self._queue.get():
            job.run()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._jobs

    async def result(self, key: Hashable, task: Callable[[Progress], Result], *, keep: bool = True) -> Result:
        """Requests with one key share one job. With `keep`, its result serves later ones too."""
        now = time.monotonic()
        for each, job in list(self._jobs.items()):
            if each != key and now - job.asked > _FORSAKEN_SECONDS and job.future.cancel():
                del self._jobs[each]
        if key not in self._jobs:
            finished = [each for each, job in self._jobs.items() if job.future.done()]
            if len(self._jobs) - len(finished) >= MAX_RUNNING + MAX_WAITING:
                raise BusyError(
                    f"{MAX_RUNNING} solves are running and {MAX_WAITING} are waiting. Try again soon."
                )
            for old in finished[:-_KEPT]:
                del self._jobs[old]
            self._jobs[key] = _Job(task)
            self._queue.put(self._jobs[key])
        job = self._jobs[key]
        job.asked = now
        self._jobs.move_to_end(key)
        if not job.future.done():
            await _done_or_tired(job.future)
        if not job.future.done() or job.future.cancelled():
            raise UnfinishedError(job.progress)
        if (not keep or job.future.exception()) and self._jobs.get(key) is job:
            del self._jobs[key]
        return job.future.result()


async def _done_or_tired(future: "Future[Any]") -> None:
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: object) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), _PATIENCE_SECONDS)
