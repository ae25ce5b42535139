"""The one loop that plays a round of any game with rolled dice, and the record that it leaves."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from .errors import InputError
from .position import A, B, Position
from .rolling import FaceSource, RecordingRoller, Rolled

if TYPE_CHECKING:
    from .duel import Duel


class Exchange(NamedTuple):
    """One meeting of the two sides' moves, with the dice that it took and the positions around it.

    `bonus` is what each side used in it of a game master's bonus or penalty.
    """

    before: Position
    moves: tuple[str, str]
    rolls: tuple[Rolled, ...]
    after: Position
    bonus: tuple[int, int] = (0, 0)


class Round(NamedTuple):
    """A round, as far as it has been played.

    Attributes:
        position: Where both sides choose.
        rolls: The dice that came before the choices, if the game has any.
        choices: The numbers of A's choice and B's. It is empty until both are shown.
        exchanges: Those that are finished. The rest are not played if one ends the duel.
        bonus_given: Each side's bonus or penalty from the game master, for this round.
    """

    position: Position
    rolls: tuple[Rolled, ...] = ()
    choices: tuple[int, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    bonus_given: tuple[int, int] = (0, 0)

    @property
    def after(self) -> Position:
        """The position that it has come to."""
        return self.exchanges[-1].after if self.exchanges else self.position

    @property
    def all_rolls(self) -> list[Rolled]:
        """Every roll so far, in order."""
        return [*self.rolls, *(rolled for exchange in self.exchanges for rolled in exchange.rolls)]

    @property
    def bonus_used(self) -> tuple[int, int]:
        """What each side has used so far of a game master's bonus or penalty."""
        a, b = (sum(exchange.bonus[side] for exchange in self.exchanges) for side in (A, B))
        return a, b

    def struck(self, duel: "Duel") -> tuple[bool, bool]:
        """Whether any exchange so far counts as a hit on A, and on B."""
        by_exchange = [duel.struck(exchange.before, exchange.after) for exchange in self.exchanges]
        return any(a for a, _ in by_exchange), any(b for _, b in by_exchange)


def begin_round(duel: "Duel", position: Position, source: FaceSource) -> Round:
    """Roll whatever comes before the choices, from the position that the last round left."""
    roller = RecordingRoller(source)
    begun = duel.begin(position, roller)
    return Round(begun, tuple(roller.rolls))


def play_exchanges(
    duel: "Duel", begun: Round, choices: tuple[int, int], source: FaceSource, bonus: tuple[int, int] = (0, 0)
) -> Iterator[Round]:
    """Play out a round that has begun. `bonus` is what the game master has given each side.

    Yields:
        The round once the choices are shown, and again after each exchange. So a caller whose source has to
        wait for a person's dice still has all that was settled before.

    Raises:
        InputError: A choice is barred.
    """
    for side in (A, B):
        if reason := duel.barred(begun.position, side, duel.choices[choices[side]]):
            raise InputError(f"{duel.names[side]}: {reason}")
    played = begun._replace(choices=choices, bonus_given=bonus)
    yield played

    roller = RecordingRoller(source, begun.rolls, bonus)
    for moves in duel.meetings(choices):
        before = played.after
        first_roll = len(roller.rolls)
        a, b = roller.bonus_left
        after = duel.play(before, moves, roller)
        used = a - roller.bonus_left[A], b - roller.bonus_left[B]
        exchange = Exchange(before, moves, tuple(roller.rolls[first_roll:]), after, used)
        played = played._replace(exchanges=(*played.exchanges, exchange))
        yield played
        if duel.score(after) is not None:
            return


def play_round(duel: "Duel", begun: Round, choices: tuple[int, int], source: FaceSource) -> Round:
    """The finished round that `play_exchanges` comes to."""
    *_, played = play_exchanges(duel, begun, choices, source)
    return played
