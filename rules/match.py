"""A duel in progress: the order of play in either game, and what each side learns from it."""

from typing import NamedTuple

from .dice import Roller
from .duel import Duel
from .duelist import Duelist, Round
from .flurry import Bout, Flurry, Throw
from .odds import NOBODY
from .position import SIDES, A, B, Position


class Plan(NamedTuple):
    """All that one side will do in a round. Without the guess, both scripts are its script or card."""

    guess: int | None
    yes: int
    no: int

    @classmethod
    def plain(cls, choice: int) -> "Plan":
        return cls(None, choice, choice)


class Reveal(NamedTuple):
    """What a duelist learns when a round or bout ends."""

    mine: int
    theirs: int
    dealt: bool
    """Whether I landed a blow; in Flurry, whether I took the bout or dealt damage by it."""
    taken: bool

    def mirrored(self) -> "Reveal":
        """As the other side learns it."""
        return Reveal(self.theirs, self.mine, self.taken, self.dealt)


def reveal_of(before: Position, choices: tuple[int, int], after: Position) -> Reveal:
    """As A learns it."""
    return Reveal(*choices, after.hp_b < before.hp_b, after.hp_a < before.hp_a)


class Match:
    """Both sides choose at `position`, and then `play` rolls on to the next. Flurry's dice come first."""

    def __init__(self, duel: Duel, roller: Roller) -> None:
        self.duel, self._roller = duel, roller
        self.position = duel.start
        self.rounds = 0
        self.throw: Throw | None = None
        """Flurry: the dice of the bout that is being played."""
        self.reveals: tuple[Reveal, Reveal] | None = None
        """Of the last round, by side."""
        self._roll_flurry()

    @property
    def score(self) -> float | None:
        """A's score once the duel is over."""
        return self.duel.score(self.position)

    @property
    def guesser(self) -> int:
        return SIDES.index(self.position.guesser) if self.position.guesser in SIDES else NOBODY

    def choices(self, plans: tuple[Plan, Plan]) -> tuple[int, int]:
        """The scripts or cards that two plans come to."""

        def choice(mine: Plan, theirs: Plan) -> int:
            if mine.guess is None or not isinstance(self.duel, Duelist):
                return mine.yes
            return mine.yes if self.duel.answer(mine.guess, theirs.yes) else mine.no

        return choice(plans[A], plans[B]), choice(plans[B], plans[A])

    def play(self, choices: tuple[int, int]) -> Round | Bout:
        duel, before = self.duel, self.position
        if isinstance(duel, Duelist):
            played = duel.play_round(before, choices, self._roller)
        else:
            assert isinstance(duel, Flurry) and self.throw is not None
            played = duel.play_bout(before, self.throw, choices, self._roller)
        self.position, self.rounds = played.after, self.rounds + 1
        reveal = reveal_of(before, choices, played.after)
        self.reveals = reveal, reveal.mirrored()
        self._roll_flurry()
        return played

    def _roll_flurry(self) -> None:
        if isinstance(self.duel, Flurry) and self.score is None:
            self.throw = self.duel.roll_flurry(self._roller)
            self.position = self.position._replace(lead=self.throw.lead)
