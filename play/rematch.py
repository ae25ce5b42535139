"""A rematch: the same duel again, with a new seed."""

import secrets
from collections.abc import Callable

from ..rules.position import read_side
from ..solver.progress import Progress
from .service import DuelService, Sitting
from .store import ConflictError

# There are too many seeds for a player to try each against the dice, yet JavaScript holds each exactly.
SEEDS = 2**53


def check_is_over(sitting: Sitting) -> None:
    """Raise ConflictError if it is too soon for a duel's rematch."""
    if sitting.playthrough.score is None:
        raise ConflictError("the duel is not over, so it has no rematch yet.")


def rematch_key(number: int) -> str:
    """The name under which the one rematch of the duel of this number is saved."""
    return f"rematch of {number}"


def saved_rematch(service: DuelService, sitting: Sitting) -> Sitting | None:
    """A finished duel's rematch, if that has been started."""
    found = service.store.seat_of(rematch_key(sitting.number))
    return service.open(found[0] or 0) if found else None


def start_rematch(
    service: DuelService,
    sitting: Sitting,
    progress: Progress | None = None,
    along: Callable[[int], object] | None = None,
) -> Sitting:
    """Start the rematch of a finished duel that has none, with all of its settings but the seed.

    `progress` and `along` are those of `DuelService.start`.
    """
    setup = sitting.setup
    # A reader's notes are those that it began with. A rival's are read afresh, with this duel in them.
    npc = setup["npc"] and {name: value for name, value in setup["npc"].items() if name != "notes"}
    return service.start(
        sitting.duel,
        npc,
        seed=secrets.randbelow(SEEDS),
        typed=[read_side(side) for side in setup["typed"]],
        rival=setup["rival"],
        stakes=setup.get("stakes"),
        called=setup.get("called", ()),
        key=rematch_key(sitting.number),
        along=along,
        progress=progress,
    )


def next_meeting(service: DuelService, sitting: Sitting, progress: Progress | None = None) -> Sitting:
    """The unfinished duel that follows a finished one: its rematch, or if that is over, the rematch's own."""
    while sitting.playthrough.score is not None:
        sitting = saved_rematch(service, sitting) or start_rematch(service, sitting, progress)
    return sitting
