"""The smallest change of rules that meets a designer's aim."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product
from typing import NamedTuple

from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located, shown
from ...rules.position import DRAW
from ...solver.progress import Progress
from ...solver.solution import Solution, solve
from .levers import Lever, rule_levers, sheet_levers
from .measures import USED, Row, measure
from .moves import by_move
from .plan import Settings, with_settings

MOST_CHANGES = 3

# A duel is even when its value is this near to a half.
EVEN = 0.025
# A length is met when it is off by this share of what is wanted, or less.
NEAR_LENGTH = 0.1
# A mind game needs a mix in this share of its rounds, and choosing at random costs a side so much score.
MIND_GAME_MIXED = 0.5
MIND_GAME_LOSS = 0.05

# An endless duel counts as so many rounds, so that shortfalls can still be added and compared.
_ENDLESS = 1e9
# A later candidate is nearer only if it is so by more than the solver's error.
_NEARER = 1e-9


class Aim(NamedTuple):
    """What a designer wants of a duel.

    Attributes:
        shortfall: Gives how far a solved duel is from the aim, which is 0 or less if the aim is met.
        by_sheets: Whether the house rules on the sheets may serve it.
    """

    shortfall: Callable[[Solution], float]
    by_sheets: bool = False


class Proposal(NamedTuple):
    """What a search found.

    Attributes:
        rules: The settings to change. One with a dot in its name is a sheet's.
        met: Whether they meet every aim. If not, they came nearest.
        measures: The measures of the duel with those settings.
        before: The measures of the duel as it was.
        tried: How many sets of rules were tried.
    """

    rules: Settings
    met: bool
    measures: Row
    before: Row
    tried: int


def _unused_moves(solution: Solution) -> float:
    best_use = by_move(solution.duel, solution.usage.choices).max(axis=0)
    return float((1 - best_use / USED).clip(0).sum())


def _unevenness(solution: Solution) -> float:
    return abs(solution.value - DRAW) - EVEN


def _wrong_length(wanted: float, solution: Solution) -> float:
    return abs(min(solution.length, _ENDLESS) / wanted - 1) - NEAR_LENGTH


def _lack_of_mind_game(solution: Solution) -> float:
    # Without a mix there is nothing to hide, and if a die mixes well enough there is nothing to learn.
    lacks = {
        "mixing": lambda: MIND_GAME_MIXED - solution.usage.mixed,
        "skill": lambda: MIND_GAME_LOSS - min(solution.even_play_losses),
    }
    return max(lacks[need]() for need in solution.duel.mind_game_needs)


_PLAIN_AIMS = {
    "every-move": Aim(_unused_moves),
    "even": Aim(_unevenness, by_sheets=True),
    "mind-game": Aim(_lack_of_mind_game),
}


def read_aim(text: str) -> Aim:
    """The aim that `--aim` names: every-move, even, mind-game or length=N. InputError for any other."""
    name, _, amount = text.partition("=")
    with located("aim"):
        name = fields.one_of(*_PLAIN_AIMS, "length")(fields.key_of(name).replace("_", "-"))
        if name in _PLAIN_AIMS:
            if amount:
                raise InputError(f"{name} takes no number. Remove {shown(amount)}.")
            return _PLAIN_AIMS[name]
        if not amount.strip():
            raise InputError("length needs a number of rounds. Write it as length=6.")
        with located("length"):
            return Aim(partial(_wrong_length, fields.number(1, 1000)(amount)), by_sheets=True)


def propose(duel: Duel, aims: Sequence[Aim], most_tries: int, progress: Progress | None = None) -> Proposal:
    """Search for a house rule. Fewer changed rules are tried first, and among as many the smaller changes.

    Args:
        duel: The duel as it is.
        aims: All that it should meet.
        most_tries: How many sets of rules may be tried.
        progress: Is told how many have been.

    Returns:
        The first change that meets the aims, or else the one that came nearest.
    """
    levers = rule_levers(duel)
    if any(aim.by_sheets for aim in aims):
        levers += sheet_levers(duel)

    nearest: Settings = {}
    least_shortfall, tried = float("inf"), 0
    for tried, settings in enumerate(islice(_candidates(levers), most_tries), 1):
        if progress:
            progress(tried, most_tries)
        try:
            solution = solve(with_settings(duel, settings))
        except InputError:  # These rules clash, or make the duel too large to solve.
            continue
        shortfall = sum(max(aim.shortfall(solution), 0) for aim in aims)
        if shortfall == 0 or shortfall < least_shortfall - _NEARER:
            nearest, least_shortfall = settings, shortfall
        if shortfall == 0:
            break
    after = measure(with_settings(duel, nearest))
    return Proposal(nearest, least_shortfall == 0, after, measure(duel), tried)


def _candidates(levers: Sequence[Lever]) -> Iterator[Settings]:
    for count in range(MOST_CHANGES + 1):
        every = (changes for group in combinations(levers, count) for changes in product(*group))
        for changes in sorted(every, key=lambda changes: sum(change.size for change in changes)):
            yield {name: value for change in changes for name, value in change.settings.items()}
