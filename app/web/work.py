"""Solves, off the event loop and a few at a time, so that a long one holds up no duel."""

import asyncio
import queue
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from ...rules.duel import Duel
from ...rules.errors import InputError
from ...solver.progress import Progress
from .wording import rule_in_words

# The page takes any duel of so many states, which allows 200 hit points each in a game of three stages.
MAX_STATES = 120_000
# Some rules multiply the stages of an ordinary duel by hundreds. So one whose map has no more cells than
# 200 by 200 may have far more states.
_ORDINARY_CELLS = 200 * 200
MAX_ORDINARY_STATES = 2_000_000
# How many jobs a queue runs at once, and how many more may wait in it.
MAX_RUNNING = 2
MAX_WAITING = 30
# How many finished jobs are kept, so that a repeated request needs no new solve.
_MOST_FINISHED = 48
# The most states that the solutions in those jobs may have together.
_MOST_FINISHED_STATES = _MOST_FINISHED * MAX_STATES
# How long a request waits for its job, before it is answered with the progress so far.
_PATIENCE_SECONDS = 0.5
# A waiting job that nobody has asked for in this long is dropped, as when a slider has moved on.
_FORSAKEN_SECONDS = 5.0

Result = TypeVar("Result")


class UnfinishedError(Exception):
    """The work goes on. The same request, sent again, gets its result."""

    def __init__(self, progress: float) -> None:
        self.progress = progress


class BusyError(InputError):
    """The queue is full."""


def states_of(duel: Duel) -> int:
    """How many states a duel has."""
    return duel.life[0] * duel.life[1] * len(duel.stages)


def check_size(duel: Duel) -> None:
    """Raise InputError if a duel has more states than the page takes. It says what would make it fit."""
    if states_of(duel) <= _most_states(duel):
        return
    mends = [f"use fewer {duel.meter.noun}"] if duel.meter.is_on_sheet else []
    mends += [f"go back to “{rule}”" for rule in _rules_that_fit(duel)]
    raise InputError(
        f"this duel has {states_of(duel):,} states, and the web page takes {_most_states(duel):,}. "
        f"To make it smaller, {', or '.join(mends) or 'change its sheets or its rules'}."
    )


def _most_states(duel: Duel) -> int:
    return MAX_ORDINARY_STATES if duel.life[0] * duel.life[1] <= _ORDINARY_CELLS else MAX_STATES


def _rules_that_fit(duel: Duel) -> Iterator[str]:
    """In words, each rule as written that would alone make a duel small enough."""
    for name in duel.rules.unusual():
        with suppress(InputError):
            smaller = duel.with_rules(**{name: None})
            if states_of(smaller) <= _most_states(smaller):
                yield rule_in_words(duel.Rules.declared[name], getattr(smaller.rules, name))


class _Job:
    """One task, with the share of it that is done, its result, and when it was last asked for."""

    def __init__(self, task: Callable[[Progress], Any], states: int) -> None:
        self.task = task
        self.states = states
        self.progress = 0.0
        self.future: Future[Any] = Future()
        self.asked = time.monotonic()

    def run(self) -> None:
        def report(done: int, total: int) -> None:
            self.progress = max(self.progress, min(done / max(total, 1), 1.0))

        if not self.future.set_running_or_notify_cancel():
            return
        try:
            self.future.set_result(self.task(report))
        except BaseException as error:
            self.future.set_exception(error)


class Work:
    """A queue of slow tasks, with the threads that run them. Use it from the event loop alone."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[Hashable, _Job] = OrderedDict()
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        # The threads are daemons, so that Ctrl-C need not wait for a solve.
        for _ in range(MAX_RUNNING):
            threading.Thread(target=self._serve, daemon=True).start()

    def close(self) -> None:
        """Let the threads end once they have run what is queued."""
        for _ in range(MAX_RUNNING):
            self._queue.put(None)

    def _serve(self) -> None:
        while job := self._queue.get():
            job.run()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._jobs

    async def result(
        self, key: Hashable, task: Callable[[Progress], Result], *, keep: bool = True, states: int = 0
    ) -> Result:
        """Run a task, or join the run that has the same key, and give its result.

        Args:
            key: What is being worked out.
            task: It is called in another thread, with a function to which it reports its progress.
            keep: Whether the result is kept for later requests. An error never is.
            states: How many states the result holds a solution for, so that few large ones are kept.

        Raises:
            UnfinishedError: The task needs longer. Ask again with the same key.
            BusyError: The queue is full.
        """
        self._drop_forsaken(wanted=key)
        if key not in self._jobs:
            self._enqueue(key, _Job(task, states))
        job = self._jobs[key]
        job.asked = time.monotonic()
        self._jobs.move_to_end(key)
        if not job.future.done():
            await _wait_briefly(job.future)
        if not job.future.done() or job.future.cancelled():
            raise UnfinishedError(job.progress)
        if (not keep or job.future.exception()) and self._jobs.get(key) is job:
            del self._jobs[key]
        return job.future.result()

    def _drop_forsaken(self, wanted: Hashable) -> None:
        now = time.monotonic()
        for key, job in list(self._jobs.items()):
            is_forsaken = key != wanted and now - job.asked > _FORSAKEN_SECONDS
            # Only a job that has not begun can be cancelled.
            if is_forsaken and job.future.cancel():
                del self._jobs[key]

    def _enqueue(self, key: Hashable, job: _Job) -> None:
        finished = [each for each, other in self._jobs.items() if other.future.done()]
        if len(self._jobs) - len(finished) >= MAX_RUNNING + MAX_WAITING:
            raise BusyError(
                f"{MAX_RUNNING} solves are running and {MAX_WAITING} are waiting. Try again soon."
            )
        states = job.states
        for newer, old in enumerate(reversed(finished)):
            states += self._jobs[old].states
            if newer >= _MOST_FINISHED or states > _MOST_FINISHED_STATES:
                states -= self._jobs.pop(old).states
        self._jobs[key] = job
        self._queue.put(job)


async def _wait_briefly(future: "Future[Any]") -> None:
    """Wait until a job is done or the request's patience ends. The job goes on either way."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: object) -> None:
        # The loop is closed if the server has stopped meanwhile.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), _PATIENCE_SECONDS)
