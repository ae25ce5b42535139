"""A rematch: the same duel again, with a new seed."""

import secrets

from starlette.concurrency import run_in_threadpool

from ...play.store import ConflictError
from ...rules.position import read_side
from ...solver.equilibrium import Progress
from .hall import Hall
from .live import Live, rematch_key
from .solo import mark
from .views import is_showing

# There are too many seeds for a player to try each against the dice, yet JavaScript holds each exactly.
SEEDS = 2**53


async def rematch_of(live: Live, hall: Hall) -> Live:
    """The unfinished duel that follows a finished one, with all of its settings. It is started if need be.

    A duel has one rematch, so asking twice starts only one. If that is over too, its own is given.

    Raises:
        ConflictError: The duel is not over.
        UnfinishedError: The NPC is still being prepared.
    """
    service = hall.service
    sitting = await run_in_threadpool(live.current)
    if sitting.playthrough.score is None:
        raise ConflictError("the duel is not over, so it has no rematch yet.")
    key = rematch_key(sitting.number)

    def start(progress: Progress) -> Live:
        if found := service.store.seat_of(key):
            return Live(service, service.open(found[0] or 0), hall.access, progress)
        setup = sitting.setup
        # A reader's notes are those that it began with. A rival's are read afresh, with this duel in them.
        npc = setup["npc"] and {name: value for name, value in setup["npc"].items() if name != "notes"}
        rematch = service.start(
            sitting.duel,
            npc,
            seed=secrets.randbelow(SEEDS),
            typed=[read_side(side) for side in setup["typed"]],
            rival=setup["rival"],
            stakes=setup.get("stakes"),
            called=setup.get("called", ()),
            key=key,
            progress=progress,
        )
        mark(service.store, rematch.number, alone=live.is_alone)
        if is_showing(sitting.playthrough):
            rematch = service.act(rematch, {"kind": "show", "on": True})
        return Live(service, rematch, hall.access, progress)

    started = await hall.seating.result(key, start, keep=False)
    hall.keep(started)
    following = await hall.live(started.sitting.number)
    is_over = (await run_in_threadpool(following.current)).playthrough.score is not None
    return await rematch_of(following, hall) if is_over else following
