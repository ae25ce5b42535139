"""An exchange that is waiting for real dice: which have been typed, and who else can roll meanwhile.

A game asks for one roll at a time, and does not say what comes next. So the exchange is tried with the
lowest faces and with the highest in place of the awaited roll, and what both tries agree on is taken as sure.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..rules.duel import Duel
from ..rules.position import Position
from ..rules.rolling import RecordingRoller, Roll, Rolled
from ..rules.rounds import Round

# What is known of a roll: its faces, or only its number of successes.
Given = list[int] | int


class DiceNeededError(Exception):
    """A round cannot be finished until a person rolls."""

    def __init__(self, roll: Roll) -> None:
        super().__init__(roll)
        self.roll = roll


class InHand(NamedTuple):
    """The dice of an unfinished exchange.

    Attributes:
        typed: Those that people have typed.
        also: A roll that the other side can make without waiting, if there is one.
    """

    typed: list[Rolled]
    also: Roll | None


def in_hand(
    duel: Duel,
    position: Position,
    so_far: Round | None,
    bonus: Sequence[int],
    awaited: Roll,
    typed: Mapping[Roll, Given],
    known: Callable[[Roll], Given],
) -> InHand:
    """Look past the roll that a round is waiting for. Nothing is drawn.

    Args:
        duel: What is played.
        position: Where the round began.
        so_far: The round as far as it is settled, or None if the dice that open it are awaited.
        bonus: Each side's bonus that is still to be used.
        awaited: The roll that is waited for.
        typed: What people have typed in this round.
        known: Gives any roll that comes before the awaited one.
    """
    earlier = so_far.all_rolls if so_far else []

    def tried_with(stand_in: list[int]) -> InHand:
        def source(roll: Roll) -> Given:
            if roll == awaited:
                return stand_in
            if roll in typed or all(rolled.roll != awaited for rolled in roller.rolls):
                return known(roll)
            raise DiceNeededError(roll)

        roller, following = RecordingRoller(source, earlier, bonus), None
        try:
            if so_far is None:
                duel.begin(position, roller)
            else:
                duel.play(so_far.after, duel.meetings(so_far.choices)[len(so_far.exchanges)], roller)
        except DiceNeededError as waiting:
            following = waiting.roll
        return InHand([each for each in roller.rolls[len(earlier) :] if each.roll in typed], following)

    low, high = tried_with([1] * len(awaited.dice)), tried_with(list(awaited.dice))
    also = low.also if low.also == high.also else None
    is_free = also is not None and also.side != awaited.side and also.damage is None
    return InHand([rolled for rolled in low.typed if rolled in high.typed], also if is_free else None)
