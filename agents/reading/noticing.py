"""A player's habits in words, from a reader's notes. Only what chance is unlikely to explain is told."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...rules.duel import Duel
from ..nobles.habits import beats, opening_of, result_of
from .notes import Seen, spends_cards

SURPRISE = 0.01
"""The chance, shared among all the habits that are looked for, that even play seems to have one."""
_LEAST_ROUNDS = 6

Test = Callable[[Seen | None, Seen], bool | None]
"""Of the round before, if any, and this one. None where it does not apply."""


class Noticed(NamedTuple):
    when: str
    does: str
    times: int
    rounds: int

    def sentence(self, name: str) -> str:
        often = (
            "every time"
            if self.times == self.rounds
            else f"{min(round(10 * self.times / self.rounds), 9)} times in 10"
        )
        return (
            f"{self.when}{', ' * bool(self.when)}{name} {self.does} {often} ({self.times} of {self.rounds})"
        )


def notice(duel: Duel, rounds: Sequence[Seen], most: int = 5) -> list[Noticed]:
    """The most surprising first, and one at most for each occasion. A deed recurs only if stronger."""
    pairs = [(None if seen.opening or not n else rounds[n - 1], seen) for n, seen in enumerate(rounds)]
    found: list[tuple[float, Noticed]] = []
    deeds, occasions = list(_deeds(duel)), list(_occasions(duel))
    surprise = SURPRISE / (len(deeds) * len(occasions))
    for does, usual, deed in deeds:
        for when, occasion in occasions:
            cases = [deed(*pair) for pair in pairs if occasion(*pair)]
            times, count = cases.count(True), len(cases) - cases.count(None)
            if (
                count >= _LEAST_ROUNDS
                and times > 0.45 * count
                and (chance := _tail(times, count, usual)) < surprise
            ):
                found.append((chance, Noticed(when, does, times, count)))
    told: list[Noticed] = []
    for _, habit in sorted(found):
        if all(_adds_to(habit, other) for other in told):
            told.append(habit)
    return told[:most]


def _adds_to(habit: Noticed, told: Noticed) -> bool:
    is_stronger = habit.times / habit.rounds > told.times / told.rounds + 0.2
    return habit.when != told.when and (habit.does != told.does or is_stronger)


def _tail(times: int, count: int, chance: float) -> float:
    """The chance of at least so many successes."""
    if not 0 < chance < 1:
        return 1.0
    logs = (
        math.log(math.comb(count, n)) + n * math.log(chance) + (count - n) * math.log1p(-chance)
        for n in range(times, count + 1)
    )
    return sum(map(math.exp, logs))


def _occasions(duel: Duel) -> Iterator[tuple[str, Test]]:
    yield "", lambda last, seen: True
    yield "at the start", lambda last, seen: seen.opening
    yield "when hurt", lambda last, seen: seen.hurt
    # The reader's win is the player's loss.
    for result, when in (("won", "after a loss"), ("lost", "after a win"), ("even", "after a tie")):
        yield when, lambda last, seen, result=result: last is not None and result_of(last.reveal) == result
    if not duel.guesses:
        table = beats(duel)
        yield "after losing the cards", lambda last, seen: last is not None and table[last.mine, last.theirs]
        yield "after winning the cards", lambda last, seen: last is not None and table[last.theirs, last.mine]


def _deeds(duel: Duel) -> Iterator[tuple[str, float, Test]]:
    """Each with the most that its chance can be under even play."""
    names, table = duel.guesses or duel.choices, beats(duel)
    verb, noun, even = (
        ("opens with", "first move", 1 / len(names)) if duel.guesses else ("plays", "card", 1 / 3)
    )

    earlier = "opening" if duel.guesses else noun

    def follows(test: Callable[[int, int, int], bool]) -> Test:
        """`test` is of their move, their last and my last."""

        def deed(last: Seen | None, seen: Seen) -> bool | None:
            moves = (seen.theirs, last.theirs, last.mine) if last else ()
            return bool(test(*(opening_of(duel, choice) for choice in moves))) if last else None

        return deed

    for move, name in enumerate(names):
        yield (
            f"{verb} {name.title()}",
            even,
            lambda last, seen, move=move: opening_of(duel, seen.theirs) == move,
        )
    yield f"repeats the {noun}", even, follows(lambda now, own, mine: now == own)
    if spends_cards(duel):
        even = 1 / 2  # the card just played is mostly down, and so a change is no habit
    else:
        yield f"changes {noun}", 1 - even, follows(lambda now, own, mine: now != own)
    yield f"copies the foe's last {earlier}", even, follows(lambda now, own, mine: now == mine)
    yield (
        f"{verb} what beats the foe's last {earlier}",
        even * int(table.sum(axis=0).max()),
        follows(lambda now, own, mine: table[now, mine]),
    )
    yield (
        f"goes on to the next {noun} in order",
        even,
        follows(lambda now, own, mine: now == (own + 1) % len(names)),
    )
