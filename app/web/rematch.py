"""A rematch on the page, which also keeps who is at the screen and whether the odds are shown."""

from starlette.concurrency import run_in_threadpool

from ...play.rematch import SEEDS, check_is_over, rematch_key, saved_rematch, start_rematch
from ...solver.progress import Progress
from .hall import Hall
from .live import Live, lay_table
from .views import is_showing

__all__ = ["SEEDS", "rematch_of"]


async def rematch_of(live: Live, hall: Hall) -> Live:
    """The unfinished duel that follows a finished one, with all of its settings. It is started if need be.

    A duel has one rematch, so asking twice starts only one. If that is over too, its own is given.

    Raises:
        ConflictError: The duel is not over.
        UnfinishedError: The NPC is still being prepared.
    """
    service = hall.service
    sitting = await run_in_threadpool(live.current)
    check_is_over(sitting)

    def keep_settings(number: int) -> None:
        store = service.store
        lay_table(store, number, has_npc=sitting.npc is not None, alone=live.is_alone)
        if is_showing(sitting.playthrough):
            store.append(number, store.length(number), [{"kind": "show", "on": True}])

    def start(progress: Progress) -> Live:
        if found := saved_rematch(service, sitting):
            return Live(service, found, hall.access, progress)
        rematch = start_rematch(service, sitting, progress, keep_settings)
        return Live(service, service.open(rematch.number, rematch.npc), hall.access, progress)

    started = await hall.seating.result(rematch_key(sitting.number), start, keep=False)
    hall.keep(started)
    following = await hall.live(started.sitting.number)
    is_over = (await run_in_threadpool(following.current)).playthrough.score is not None
    return await rematch_of(following, hall) if is_over else following
