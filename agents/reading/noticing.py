"""A player's habits in words, from a reader's notes. Only what chance is unlikely to explain is told.

Each **action**, such as repeating a move, is counted on each **occasion**, such as after a loss. The count is
put to a one-sided binomial test against even play, with Bonferroni's correction for the number of tests.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.text import plural, titled
from ..nobles.habits import counters_of, result_of
from ..player import opens_with
from .notes import Seen

# The chance that even play seems to have any of the habits that are looked for.
SURPRISE = 0.01

# A habit is told only if its occasion has come so often, and it has shown in over this share of them.
_LEAST_ROUNDS = 6
_LEAST_SHARE = 0.45
# An action is told again, on another occasion, only if its share there is higher by this much.
_STRONGER = 0.2

# A question about a round, given first the one before it, if any. The answer is None where it does not apply.
Test = Callable[[Seen | None, Seen], bool | None]


class Noticed(NamedTuple):
    """A habit.

    Attributes:
        when: The occasion, in words. It is empty for a habit of every round.
        does: The action, in words.
        times: How often the player did it.
        rounds: How often they could have.
    """

    when: str
    does: str
    times: int
    rounds: int

    def sentence(self, name: str) -> str:
        """The habit in words, as that of the player with this name."""
        tenths = min(round(10 * self.times / self.rounds), 9)
        often = "every time" if self.times == self.rounds else f"{tenths} times in 10"
        occasion = f"{self.when}, " if self.when else ""
        return f"{occasion}{name} {self.does} {often} ({self.times} of {self.rounds})"


class _Action(NamedTuple):
    words: str
    # The most that its chance can be under even play.
    chance: float
    test: Test


def notice(duel: Duel, rounds: Sequence[Seen], most: int = 5) -> list[Noticed]:
    """Find a player's habits.

    Args:
        duel: What was played.
        rounds: The reader's notes of it, the latest last.
        most: How many habits to give.

    Returns:
        The most surprising first, with one at most for each occasion.
    """
    pairs = _pairs(rounds)
    actions, occasions = list(_actions(duel)), list(_occasions(duel))
    threshold = SURPRISE / (len(actions) * len(occasions))
    found: list[tuple[float, Noticed]] = []
    for action in actions:
        for when, is_occasion in occasions:
            cases = [action.test(*pair) for pair in pairs if is_occasion(*pair)]
            times, count = cases.count(True), len(cases) - cases.count(None)
            if count >= _LEAST_ROUNDS and times > _LEAST_SHARE * count:
                p_value = _binomial_tail(times, count, action.chance)
                if p_value < threshold:
                    found.append((p_value, Noticed(when, action.words, times, count)))

    told: list[Noticed] = []
    for _, habit in sorted(found):
        if all(_adds_to(habit, other) for other in told):
            told.append(habit)
    return told[:most]


def choices_in(duel: Duel, rounds: Sequence[Seen], habit: Noticed) -> list[int]:
    """The player's choice in each of the `rounds` that showed a habit which `notice` found in them."""
    is_occasion = dict(_occasions(duel))[habit.when]
    shows = next(action.test for action in _actions(duel) if action.words == habit.does)
    return [seen.theirs for last, seen in _pairs(rounds) if is_occasion(last, seen) and shows(last, seen)]


def _pairs(rounds: Sequence[Seen]) -> list[tuple[Seen | None, Seen]]:
    """Each round, after the one before it in the same duel."""
    return [
        (None if seen.opening else last, seen) for last, seen in zip([None, *rounds], rounds, strict=False)
    ]


def _adds_to(habit: Noticed, told: Noticed) -> bool:
    is_stronger = habit.times / habit.rounds > told.times / told.rounds + _STRONGER
    return habit.when != told.when and (habit.does != told.does or is_stronger)


def _binomial_tail(times: int, count: int, chance: float) -> float:
    """The chance of at least so many successes in `count` tries."""
    if not 0 < chance < 1:
        return 1.0
    logs = (
        math.log(math.comb(count, n)) + n * math.log(chance) + (count - n) * math.log1p(-chance)
        for n in range(times, count + 1)
    )
    return sum(map(math.exp, logs))


def _occasions(duel: Duel) -> Iterator[tuple[str, Test]]:
    def after(test: Callable[[Seen], bool]) -> Test:
        return lambda last, seen: last is not None and test(last)

    yield "", lambda last, seen: True
    yield "at the start", lambda last, seen: seen.opening
    yield "when hurt", lambda last, seen: seen.hurt
    # The notes are the reader's, whose win is the player's loss.
    yield "after a loss", after(lambda last: result_of(last.reveal) == "won")
    yield "after a win", after(lambda last: result_of(last.reveal) == "lost")
    yield "after a tie", after(lambda last: result_of(last.reveal) == "even")
    # Where a choice is one move, it can beat the other and still lose the round.
    if len(duel.slots) == 1:
        moves = plural(duel.words.opening)
        yield f"after losing the {moves}", after(lambda last: duel.beats[last.mine, last.theirs])
        yield f"after winning the {moves}", after(lambda last: duel.beats[last.theirs, last.mine])


def _actions(duel: Duel) -> Iterator[_Action]:
    opening: list[int] = duel.choice_moves[:, 0].tolist()
    counters = counters_of(duel)
    verb, noun = duel.words.opens_with, duel.words.opening
    # What a player may copy of the foe's last round, and what they may set out to beat.
    has_later_exchanges = duel.slots[-1].exchange > duel.slots[0].exchange
    copied, beaten = ("opening", "opening") if has_later_exchanges else (noun, duel.words.choice)

    def plays(move: int) -> Test:
        return lambda last, seen: opening[seen.theirs] == move

    def follows(test: Callable[[int, Seen], bool]) -> Test:
        """`test` is of the player's opening, and the round before."""
        return lambda last, seen: None if last is None else test(opening[seen.theirs], last)

    even = _even_openings(duel)
    for move, name in enumerate(duel.openings):
        yield _Action(f"{verb} {titled(name)}", even[move], plays(move))
    yield _Action(f"repeats the {noun}", even.max(), follows(lambda move, last: move == opening[last.theirs]))

    if (duel.odds.legal @ opens_with(duel)).all():
        changes = follows(lambda move, last: move != opening[last.theirs])
        yield _Action(f"changes {noun}", 1 - even.min(), changes)
    elif len(even) > 1:
        # Where a move can be barred, as a spent card is, a change is no habit, and the rest are likelier.
        even = even / (1 - even.max())

    copies = follows(lambda move, last: move == opening[last.mine])
    yield _Action(f"copies the foe's last {copied}", even.max(), copies)
    answers = follows(lambda move, last: move in counters[last.mine])
    chance = max(even[list(moves)].sum() for moves in counters)
    yield _Action(f"{verb} what beats the foe's last {beaten}", chance, answers)
    goes_on = follows(lambda move, last: move == (opening[last.theirs] + 1) % len(duel.openings))
    yield _Action(f"goes on to the next {noun} in order", even.max(), goes_on)


def _even_openings(duel: Duel) -> Floats:
    """[opening] Its chance for a player who picks evenly among choices, or among openings if that is more."""
    return np.maximum(opens_with(duel).mean(axis=0), 1 / len(duel.openings))
