"""How large a game may be if its positions must be listed one by one, and a quick way to see that it is not.

Listing every way through a state's round is slow, so an endless game would take long to reach the limit.
`scout` plays single rounds at random instead, and always goes on from the newest position that it has found.
"""

from random import Random
from typing import TYPE_CHECKING

from ..errors import InputError
from ..position import A, B
from ..rolling import random_faces
from ..rounds import begin_round, play_round

if TYPE_CHECKING:
    from ..duel import Duel

MAX_CHOICES = 512
MAX_STATES = 100_000
# The most states times pairs of choices.
MAX_PAYOFFS = 500_000_000
# The most ways in which an exchange can go, over all positions and moves. Each is played once.
MAX_PATHS = 5_000_000

# The scout goes back to an earlier position after so many rounds from one that lead to nothing new.
_TRIES = 12
_SMALLER = "Give it fewer hit points or dice, and a limit on anything that can grow for ever."


def most_states(choices: int) -> int:
    """The most states that a game with so many choices may have."""
    return min(MAX_STATES, MAX_PAYOFFS // choices**2)


def check_states(states: int, choices: int) -> None:
    """Raise InputError if a game that is known to have at least so many `states` is too large."""
    if states > most_states(choices):
        raise InputError(
            f"this duel has at least {states:,} states, and with {choices:,} choices the most is "
            f"{most_states(choices):,}. {_SMALLER}"
        )


def check_paths(paths: int, states: int) -> None:
    """Raise InputError if a game's `states` have too many `paths` through their exchanges."""
    if paths > MAX_PATHS:
        raise InputError(
            f"this duel has at least {states:,} states, whose exchanges can go in some {paths:,} ways, and "
            f"the most is {MAX_PATHS:,}. {_SMALLER}"
        )


def scout(duel: "Duel") -> int:
    """How many states a duel has at the least. It stops as soon as that is over the limit."""
    meter, rng = duel.meter, Random(0)
    dice, cells = random_faces(rng), duel.life[A] * duel.life[B]
    found, trail = {duel.start}, [(duel.start, _TRIES)]
    while trail and cells * len(found) <= most_states(len(duel.choices)):
        position, tries = trail.pop()
        if tries > 1:
            trail.append((position, tries - 1))
        begun = begin_round(duel, position, dice)
        a, b = (rng.choice(duel.legal(begun.position, side)) for side in (A, B))
        after = play_round(duel, begun, (a, b), dice).after
        # Every phase is solved at every pair of lives, so only the phase can be new.
        phase = meter.put(after, meter.full)
        if duel.score(after) is None and phase not in found:
            found.add(phase)
            trail.append((phase, _TRIES))
    return cells * len(found)
