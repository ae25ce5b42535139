"""Stand-ins for a life and for a roll of damage, which show what a game does with them.

The compiled solver needs a round's odds to be the same at every pair of lives. Trying each pair would take
far too long. Instead the round is played once with these in place of the numbers. They allow one thing, which
is to take damage from a life. Any other use shows that the game breaks an assumption, and raises an error.
"""

from collections.abc import Callable
from typing import NoReturn

from ..dice import ONE_POINT, Dice
from .blows import Assumption, AssumptionError

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_CONVERSIONS = ("bool", "int", "float", "index", "hash", "neg", "abs", "round", "format", "str")
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow")


class _Opaque:
    """It refuses every use that its subclass does not define."""

    def __init_subclass__(cls, broken_by_use: Assumption) -> None:
        def refuse(*_: object) -> NoReturn:
            raise AssumptionError(broken_by_use)

        reflected = (f"r{name}" for name in _ARITHMETIC)
        for name in (*_COMPARISONS, *_CONVERSIONS, *_ARITHMETIC, *reflected):
            method: Callable[..., object] = vars(cls).get(f"__{name}__") or refuse
            setattr(cls, f"__{name}__", method)


class TracedDamage(_Opaque, broken_by_use=Assumption.INDEPENDENT_DAMAGE):
    """One roll of these dice, whatever it comes to."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.is_dealt = False


class TracedLife(_Opaque, broken_by_use=Assumption.ODDS_IGNORE_LIVES):
    """A count of life, whatever it is.

    Args:
        side: Whose it is.
        blows: The dice of each blow that has been taken from it. A fixed amount is so many single points.
        is_out: Whether it stands for a side that has no life left.
    """

    def __init__(self, side: int, blows: tuple[Dice, ...] = (), *, is_out: bool = False) -> None:
        self.side = side
        self.blows = blows
        self.is_out = is_out

    def __sub__(self, amount: object) -> "TracedLife":
        if isinstance(amount, TracedDamage):
            if amount.is_dealt:
                raise AssumptionError(Assumption.INDEPENDENT_DAMAGE)
            amount.is_dealt = True
            return TracedLife(self.side, (*self.blows, amount.dice))
        if not isinstance(amount, int):
            raise AssumptionError(Assumption.ODDS_IGNORE_LIVES)
        if amount < 0:
            raise AssumptionError(Assumption.LIVES_ONLY_FALL)
        return TracedLife(self.side, self.blows + (ONE_POINT,) * amount)

    def __add__(self, amount: object) -> "TracedLife":
        if not isinstance(amount, int):
            raise AssumptionError(Assumption.LIVES_ONLY_FALL)
        return self - -amount
