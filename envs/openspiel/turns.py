"""A duel as a game of turns, in which a secret choice is a move that the other side does not see.

A round goes: chance picks the stage, if there are several; one side chooses; the other names a move, if it
holds the guess; it chooses; and chance picks how the round ends. A chooses first unless A holds the guess.
"""

from collections import defaultdict
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

from ...agents.view import View
from ...rules.dice import Dice
from ...rules.duel import Duel
from ...rules.match import Reveal
from ...rules.odds.branching import Branch, all_results, amounts
from ...rules.position import DRAW, A, B, Position

# In place of a side, where it is chance's turn or nobody's.
CHANCE, OVER = -1, -4

Hits = tuple[bool, bool]


class Result(NamedTuple):
    """One thing that chance can do: the position that it leads to, and whether it counts as a hit on each."""

    position: Position
    struck: Hits = (False, False)


class PastRound(NamedTuple):
    """A finished round. All of it is public."""

    position: Position
    guess: int | None
    choices: tuple[int, int]
    struck: Hits

    def reveal(self, side: int) -> Reveal:
        """What a side learned from it."""
        return Reveal(self.choices[side], self.choices[1 - side], self.struck[1 - side], self.struck[side])


class Turn(NamedTuple):
    """One moment of a duel. It never changes.

    Attributes:
        position: Where the round began, or where the duel ended.
        has_begun: Whether chance has picked the stage.
        first: The choice of the side that chooses first, once it is made.
        guess: The move that the other side has named.
        second: That side's choice.
        past: The rounds so far.
    """

    position: Position
    has_begun: bool
    first: int | None = None
    guess: int | None = None
    second: int | None = None
    past: tuple[PastRound, ...] = ()

    def __deepcopy__(self, _: Any) -> Self:
        # OpenSpiel copies a state at every node of a tree.
        return self


class Turns:
    """The turns of a `duel` that is called a draw after `max_rounds`.

    An action is a choice's number, or to name a move, the number of choices plus the move's. One of chance's
    is a place in `chances`.
    """

    def __init__(self, duel: Duel, max_rounds: int) -> None:
        self.duel = duel
        self.max_rounds = max_rounds
        self._round_results = lru_cache(2**16)(self._results_of_round)
        self._stage_results = lru_cache(2**12)(self._results_of_begin)
        self._legal = lru_cache(2**12)(duel.legal)

    def opening(self, position: Position, past: tuple[PastRound, ...] = ()) -> Turn:
        """The first turn of a round that begins at `position`. Chance has none if it has no choice."""
        turn = Turn(position, has_begun=False, past=past)
        if self.score(turn) is None and len(stages := self._stage_results(position)) == 1:
            return Turn(stages[0][0].position, has_begun=True, past=past)
        return turn

    def score(self, turn: Turn) -> float | None:
        """A's score if the duel is over."""
        score = None if turn.has_begun else self.duel.score(turn.position)
        return DRAW if score is None and len(turn.past) >= self.max_rounds else score

    def player(self, turn: Turn) -> int:
        """Whose turn it is: a side, CHANCE or OVER."""
        if not turn.has_begun:
            return CHANCE if self.score(turn) is None else OVER
        if turn.second is not None:
            return CHANCE
        return self._first_side(turn) if turn.first is None else 1 - self._first_side(turn)

    def view(self, turn: Turn, side: int) -> View:
        """What a side knows of the round that has begun."""
        if turn.guess is None or turn.first is None or side == self._first_side(turn):
            return View(self.duel, side, turn.position)
        return View(self.duel, side, turn.position, turn.guess, self.duel.answer(turn.guess, turn.first))

    def own_choice(self, turn: Turn, side: int) -> int | None:
        """The choice that a side has made in this round."""
        if not turn.has_begun:
            return None
        return turn.first if side == self._first_side(turn) else turn.second

    def actions(self, turn: Turn) -> list[int]:
        """The actions of the side whose turn it is."""
        side, duel = self.player(turn), self.duel
        if self.view(turn, side).naming:
            return [len(duel.choices) + move for move in range(len(duel.guesses))]
        return list(self._legal(turn.position, side))

    def chances(self, turn: Turn) -> list[tuple[Result, float]]:
        """What chance can do on its turn, with the chance of each."""
        if not turn.has_begun:
            return self._stage_results(turn.position)
        return self._round_results(turn.position, self._choices(turn))

    def after(self, turn: Turn, action: int) -> Turn:
        """The turn that follows an action."""
        if self.player(turn) == CHANCE:
            result, _ = self.chances(turn)[action]
            if not turn.has_begun:
                return Turn(result.position, has_begun=True, past=turn.past)
            played = PastRound(turn.position, turn.guess, self._choices(turn), result.struck)
            return self.opening(result.position, (*turn.past, played))
        if turn.first is None:
            return turn._replace(first=action)
        if action >= len(self.duel.choices):
            return turn._replace(guess=action - len(self.duel.choices))
        return turn._replace(second=action)

    def _first_side(self, turn: Turn) -> int:
        return B if self.duel.guesser(turn.position) == A else A

    def _choices(self, turn: Turn) -> tuple[int, int]:
        assert turn.first is not None and turn.second is not None
        return (turn.first, turn.second) if self._first_side(turn) == A else (turn.second, turn.first)

    def _results_of_begin(self, position: Position) -> list[tuple[Result, float]]:
        chances: dict[Result, float] = defaultdict(float)
        for begun, chance in all_results(lambda roller: self.duel.begin(position, roller), _damage):
            chances[Result(begun)] += chance
        return sorted(chances.items())

    def _results_of_round(self, position: Position, choices: tuple[int, int]) -> list[tuple[Result, float]]:
        duel = self.duel
        going_on = {Result(position): 1.0}
        # Endings with the same score are one, or the tree would be far wider.
        endings: dict[float, tuple[Result, float]] = {}
        for moves in duel.meetings(choices):
            reached, going_on = going_on, defaultdict(float)
            for (before, struck), so_far in reached.items():
                for after, chance in all_results(partial(duel.play, before, moves), _damage):
                    hit_a, hit_b = duel.struck(before, after)
                    result = Result(after, (struck[A] or hit_a, struck[B] or hit_b))
                    if (score := duel.score(after)) is None:
                        going_on[result] += so_far * chance
                    else:
                        example, total = endings.get(score, (result, 0.0))
                        endings[score] = example, total + so_far * chance
        return [*going_on.items(), *endings.values()]


def _damage(_: int, dice: Dice) -> tuple[Branch, ...]:
    return amounts(dice)
