"""A whole duel with rolled dice, and what each side plans and learns in a round of it."""

from typing import NamedTuple

from .duel import Duel
from .position import A, B, Position
from .rolling import FaceSource
from .rounds import Round, begin_round, play_round


class Plan(NamedTuple):
    """All that one side will do in a round.

    Attributes:
        guess: The number of the move that it will name, or None if it does not hold the guess.
        yes: Its choice if the guess is right.
        no: Its choice if the guess is wrong. Without the guess, the two are the same.
    """

    guess: int | None
    yes: int
    no: int

    @classmethod
    def plain(cls, choice: int) -> "Plan":
        """The plan of a side that does not hold the guess."""
        return cls(None, choice, choice)

    def against(self, duel: Duel, their_choice: int) -> int:
        """The choice that this plan comes to."""
        return self.yes if self.guess is None or duel.answer(self.guess, their_choice) else self.no


class Reveal(NamedTuple):
    """What a duelist learns when a round ends.

    Attributes:
        mine: The number of my choice.
        theirs: The number of the opponent's.
        dealt: Whether I landed a blow. Each game says what counts as one, such as taking a bout.
        taken: Whether I took one.
    """

    mine: int
    theirs: int
    dealt: bool
    taken: bool

    def mirrored(self) -> "Reveal":
        """The same round as the other side learns it."""
        return Reveal(self.theirs, self.mine, self.taken, self.dealt)


def reveal_of(duel: Duel, played: Round, side: int) -> Reveal:
    """What a side learns from a finished round."""
    struck = played.struck(duel)
    return Reveal(played.choices[side], played.choices[1 - side], struck[1 - side], struck[side])


class Match:
    """A duel in progress. Both sides choose at `position`, and `play` rolls on to the next such moment.

    Args:
        duel: What is played.
        source: Where the dice come from.

    Attributes:
        rounds: How many have been played.
        reveals: What each side learned from the last of them.
    """

    def __init__(self, duel: Duel, source: FaceSource) -> None:
        self.duel = duel
        self.rounds = 0
        self.reveals: tuple[Reveal, Reveal] | None = None
        self._source = source
        self._round = begin_round(duel, duel.start, source)

    @property
    def position(self) -> Position:
        """Where both sides must choose, or where the duel ended."""
        return self._round.position

    @property
    def score(self) -> float | None:
        """A's score once the duel is over, and None before."""
        return self.duel.score(self.position)

    def choices(self, plans: tuple[Plan, Plan]) -> tuple[int, int]:
        """The choices that A's plan and B's come to."""
        return plans[A].against(self.duel, plans[B].yes), plans[B].against(self.duel, plans[A].yes)

    def play(self, choices: tuple[int, int]) -> Round:
        """Play a round with A's choice and B's, and give its record. A barred choice raises InputError."""
        duel = self.duel
        played = play_round(duel, self._round, choices, self._source)
        self.rounds += 1
        self.reveals = reveal_of(duel, played, A), reveal_of(duel, played, B)
        is_over = duel.score(played.after) is not None
        self._round = Round(played.after) if is_over else begin_round(duel, played.after, self._source)
        return played
