"""The game interface: all that a game declares. `duel.py` adds what is worked out from it.

A game must give `variant`, `start`, `slots` and `play`. All else has a default. Every method must be pure:
it changes nothing, and any chance comes from the roller that it is given.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from . import features, guide, words
from .columns import Column, plain_column
from .errors import InputError, located
from .keys import Keys
from .meters import FixedHitPoints, Meter, NoMeter, UnmeteredHitPoints
from .moves import Move, Slot
from .odds.graph_deriving import LivesError
from .position import NOBODY, A, B, Position, score_for
from .rolling import Roller
from .sheet import Sheet
from .text import capital

if TYPE_CHECKING:
    from .odds import Derived


@dataclass(frozen=True, eq=False, repr=False)
class Game(ABC):
    """A subclass is a game, and an instance is one duel of it.

    Args:
        a: The sheet of the player's character.
        b: The sheet of the NPC.
        rules: An instance of the game's `Rules`. By default, the rules as written.

    Attributes:
        stats: For each side, the game's `Stats` as its sheet gives them.

    Raises:
        InputError: A sheet lacks a key that the game needs, or has a value that it refuses.
    """

    # The game's name in commands and files: one word, in lower case.
    variant: ClassVar[str]
    # Its name in a sentence, such as "the Duelist". By default, `variant` with a capital.
    title: ClassVar[str]
    # One sentence on it, for the list of games.
    about: ClassVar[str] = ""
    # The characters who duel when none are named: each a name in the roster, or a mapping of a sheet's keys.
    default_sheets: ClassVar[tuple[Any, Any]] = ("captain", "baron")

    # Its rule keys, and the keys that it needs of a sheet.
    Rules: ClassVar[type[Keys]] = Keys
    Stats: ClassVar[type[Keys]] = Keys
    # How a duel is told, how the rules are explained, and what a network sees.
    Words: ClassVar[type[words.Words]] = words.Words
    Guide: ClassVar[type[guide.Guide]] = guide.Guide
    Features: ClassVar[type[features.Features]] = features.Features

    # The field of the position that `begin` sets, if the game has chance before the choices.
    drawn: ClassVar[str | None] = None
    # What a game master's bonus for a stunt is added to, to follow "+2 to". A game that says so adds
    # `roller.bonus(side)` there, in `play`. With None it takes no bonus.
    stunt: ClassVar[str | None] = None
    # The rules under which nobody ever guesses, if the game has the guess and can do without.
    without_guess: ClassVar[Mapping[str, Any]] = {}
    # What makes a duel of it a mind game: that most rounds need "mixing", that even play loses to "skill", or
    # both.
    mind_game_needs: ClassVar[tuple[str, ...]] = ("mixing", "skill")
    # The preset that is offered before a duel that has no mind game, if any would help.
    livelier_preset: ClassVar[str | None] = None
    # Other spellings of its tags that a style may use, each with the tag that it means.
    tag_spellings: ClassVar[Mapping[str, str]] = {}

    a: Sheet
    b: Sheet
    rules: Any = None

    if TYPE_CHECKING:

        @property
        def stats(self) -> tuple[Any, Any]: ...

    def __init_subclass__(cls) -> None:
        if "variant" in vars(cls) and "title" not in vars(cls):
            cls.title = capital(cls.variant)

    def __post_init__(self) -> None:
        if self.rules is None:
            object.__setattr__(self, "rules", self.Rules())
        object.__setattr__(self, "stats", (self._stats_of(self.a), self._stats_of(self.b)))

    def _stats_of(self, sheet: Sheet) -> Keys:
        keys, values = self.Stats.declared, sheet.values
        missing = [key for name, key in keys.items() if key.is_required and name not in values]
        with located(sheet.source or sheet.name):
            if missing:
                names = ", ".join(key.name for key in missing)
                lines = ", ".join(f"{key.name} = {key.example}" for key in missing)
                raise InputError(f"{names}: missing, and needed in {self.title}. Add, for example, {lines}.")
            return self.Stats(**{name: values.get(name) for name in keys})

    # The position.

    @property
    @abstractmethod
    def start(self) -> Position:
        """The position at the start: a named tuple of whole numbers, truths and words."""

    @cached_property
    def meter(self) -> Meter:
        """How life is counted. By default in hit points if a position has `hp_a` and `hp_b`, or else not.

        Hit points that rise above their start, or that rule what is legal, are plain fields of the position.
        """
        start = self.start
        if "hp_a" not in start._fields:
            return NoMeter()
        # Only the odds can tell, and they need a meter, so they are tried on a copy. They are kept if it
        # fits.
        trial: Any = replace(self)
        kind = Meter if "hp" in self.Stats.declared else FixedHitPoints
        vars(trial)["meter"] = kind((start.hp_a, start.hp_b))
        try:
            vars(self)["_derived"] = trial._derived
        except LivesError:
            return UnmeteredHitPoints()
        return trial.meter

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The fields that tell apart the positions where the sides choose. By default, all but the lives."""
        start = self.start._asdict()
        return tuple(plain_column(name, start[name]) for name in start if name not in self.meter.fields)

    def other_starts(self) -> Iterable[Position]:
        """Positions in which a round may begin, to be solved even if play from the start never gets there."""
        return ()

    # The choice.

    @property
    @abstractmethod
    def slots(self) -> tuple[Slot, ...]:
        """The parts of a choice, in order. Styles and the guess are about the first."""

    def goes_together(self, moves: tuple[str, ...]) -> bool:
        """Whether these moves, one for each slot, are a choice at all. By default any are."""
        return True

    def barred(self, position: Position, side: int, choice: str) -> str | None:
        """Why a side may not make a choice here, in a sentence for the player, or None if it may."""
        return None

    @property
    def guesses(self) -> tuple[str, ...]:
        """In a game that has the guess, the names of the first slot's moves. In any other, nothing."""
        return ()

    def guesser(self, position: Position) -> int:
        """The side that holds the guess, or NOBODY.

        The other side then chooses first. The guesser names a move, is told whether the other's choice opens
        with it, and only then chooses.
        """
        return NOBODY

    # The round.

    def begin(self, position: Position, roller: Roller) -> Position:
        """Roll what both sides see before they choose, and give the position with the field `drawn` set."""
        return position

    @abstractmethod
    def play(self, position: Position, moves: tuple[str, str], roller: Roller) -> Position:
        """Play one exchange, and give the position after it.

        Args:
            position: Where the exchange begins.
            moves: The names of A's move and B's. Slots that are played together are joined by a slash.
            roller: The dice.
        """

    def score(self, position: Position) -> float | None:
        """A's score from 0 to 1 if the duel is over, or else None. It is asked after every exchange.

        By default a side loses when its life runs out, and both at once is a draw.
        """
        a_is_out, b_is_out = self.meter.is_out(position, A), self.meter.is_out(position, B)
        if a_is_out == b_is_out:
            return score_for(NOBODY) if a_is_out else None
        return score_for(A if b_is_out else B)

    def score_on_yielding(self, position: Position, loser: int) -> float:
        """A's score if a side gives up here, at the table. By default the other side scores all."""
        return score_for(1 - loser)

    def fast_odds(self) -> "Derived | None":
        """The same odds as trying every path through `begin` and `play` gives, by a quicker way.

        It is used only for the very class that defines it, since a subclass may have changed any rule.
        """
        return None

    # What styles and readers make of it.

    def struck(self, before: Position, after: Position) -> tuple[bool, bool]:
        """Whether an exchange counts as a hit on A, and on B. By default, whether their life fell.

        To a style, a side has `won` a round if it alone was hit in none of its exchanges.
        """
        return self.meter.fell(before, after)

    def shaken(self, position: Position, side: int) -> bool:
        """Whether a style counts a side as `hurt` here. With half of its life or less, it always is."""
        return False

    def lead(self, position: Position) -> int | None:
        """By how much A is `ahead`, the lives aside. None leaves that to the larger share of life left."""
        return None

    def tags(self, side: int, move: Move) -> set[str]:
        """The words by which a style may know a move, when this side plays it."""
        return {move.name, *move.tags}

    @classmethod
    def known_tags(cls) -> tuple[str, ...]:
        """The words of this game that a style may use, besides the five that the bundled styles share."""
        return ()

    def main_threat(self, side: int) -> int:
        """The number of the opening move to be feared most from a side, which a noble's guess names."""
        return 0

    @property
    def notebook(self) -> str:
        """The name under which a reader keeps notes. Rules that force other habits need another."""
        return self.variant

    # Random duels.

    @classmethod
    def random_stats(cls, rng: Random) -> tuple[dict[str, Any], dict[str, Any]]:
        """Values for A's sheet and B's in a random duel. By default each key is drawn by itself."""
        a, b = ({name: key.draw(rng) for name, key in cls.Stats.declared.items()} for _ in (A, B))
        return a, b
