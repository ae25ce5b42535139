"""Wrapping a designer's methods, so that a fault in one is reported with the method and the position.

Every call has its errors caught and the type of its result checked, which costs little. Some calls are also
**watched**: made again with the same dice, to see that they give the same, draw no random number and change
nothing. Those are each method's first calls, a few later ones, and all of them once there is cause for doubt.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from inspect import getattr_static
from itertools import chain, cycle, repeat
from numbers import Real
from types import FunctionType
from typing import Any, NoReturn

from ...rules.duel import Duel
from ...rules.errors import InputError, shown
from ...rules.game import Game
from ...rules.odds.tracing import TracedDamage, TracedLife
from ...rules.position import LOSS, NOBODY, WIN, A, B
from ...rules.rolling import Roller
from .declarations import check_class, check_duel, wrong_field
from .faults import GameError, described, is_from_a_game, is_from_outside
from .purity import changed, holdings, may_draw, own_classes, with_draws_seen

_FIRST_WATCHED = 50
# It is a prime, so that the watched calls do not all fall on the same moves.
_WATCH_EVERY = 4999
# The methods that are asked about a position, besides `play`, `barred` and `score`.
_ABOUT_A_POSITION = ("begin", "guesser", "struck", "shaken", "lead")
_OWN_DICE = "Take all chance from the roller, as in roller.roll(side, 'attack', 1, 6)."
_NO_MEMORY = "Keep whatever changes in the position, and use functools.cache to remember a result."

_GUARDS: dict[type, "_Guards"] = {}


def guard(game: type[Duel]) -> None:
    """Wrap the methods of a designer's class, in place. Raises GameError if it declares something wrongly."""
    check_class(game)
    guards = _GUARDS[game] = _Guards(game)
    for name in vars(Game):
        member = getattr_static(game, name)
        if name.startswith("_") or name == "fast_odds" or member is vars(Game)[name]:
            continue
        if name in ("play", "barred", "score") and isinstance(member, FunctionType):
            setattr(game, name, getattr(guards, name)(member))
        elif name in _ABOUT_A_POSITION and isinstance(member, FunctionType):
            setattr(game, name, guards.watched(name, member))
        elif any(name in vars(each) for each in own_classes(game)):
            _catch_errors(game, name, member)
    for helper in (game.Words, game.Guide, game.Features):
        for each in own_classes(helper):
            for name, member in list(vars(each).items()):
                if not name.startswith("_"):
                    _catch_errors(each, name, member)
    _check_when_made(game)
    game._derived = _Derived(guards)  # pyright: ignore[reportAttributeAccessIssue]


@contextmanager
def watching_closely(game: type[Duel]) -> Iterator[None]:
    """Within the block, every call to a designer's game is watched, which is slow."""
    guards = _GUARDS.get(game) or _Guards(game)
    before, guards.is_in_doubt = guards.is_in_doubt, True
    yield
    # After an error the doubt stays.
    guards.is_in_doubt = before


class _Guards:
    """Makes the wrappers of one game, which share their doubt of it."""

    def __init__(self, game: type[Duel]) -> None:
        self.is_in_doubt = may_draw(game)

    # These three are called the most by far, so their wrappers are spelt out.

    def play(self, method: Any) -> Any:
        """Wrap `play`."""
        is_due = _schedule()

        @wraps(method)
        def play(duel: Duel, position: Any, moves: Any, roller: Roller) -> Any:
            if is_due() or self.is_in_doubt:
                return self._watch("play", method, duel, position, moves, roller)
            try:
                after = method(duel, position, moves, roller)
            except Exception as error:
                _blame("play", (position, moves), error)
            if type(after) is not type(position):
                _check_result("play", duel, (position, moves), after)
            return after

        return play

    def barred(self, method: Any) -> Any:
        """Wrap `barred`."""
        is_due = _schedule()

        @wraps(method)
        def barred(duel: Duel, position: Any, side: int, choice: str) -> Any:
            if is_due() or self.is_in_doubt:
                return self._watch("barred", method, duel, position, side, choice)
            try:
                return method(duel, position, side, choice)
            except Exception as error:
                _blame("barred", (position, side, choice), error)

        return barred

    def score(self, method: Any) -> Any:
        """Wrap `score`."""
        is_due = _schedule()

        @wraps(method)
        def score(duel: Duel, position: Any) -> Any:
            if is_due() or self.is_in_doubt:
                return self._watch("score", method, duel, position)
            try:
                result = method(duel, position)
            except Exception as error:
                _blame("score", (position,), error)
            if result is not None and not (type(result) is float and LOSS <= result <= WIN):
                _check_result("score", duel, (position,), result)
            return result

        return score

    def watched(self, name: str, method: Any) -> Any:
        """Wrap any other method whose first argument is a position."""
        is_due = _schedule()

        @wraps(method)
        def wrapper(duel: Duel, *given: Any, **named: Any) -> Any:
            if (is_due() or self.is_in_doubt) and not named:
                return self._watch(name, method, duel, *given)
            try:
                result = method(duel, *given, **named)
            except Exception as error:
                _blame(name, given, error)
            if result is not None or name == "begin":
                _check_result(name, duel, given, result)
            return result

        return wrapper

    def _watch(self, name: str, method: Any, duel: Duel, *given: Any) -> Any:
        tape = _Tape(given[-1]) if isinstance(given[-1], Roller) else None
        arguments = (*given[:-1], tape) if tape else given
        before = holdings(duel)
        try:
            result = method(duel, *arguments)
            if tape:
                tape.rewind()
            again, has_drawn = with_draws_seen(lambda: method(duel, *arguments))
        except _OffTheTape:
            result, again, has_drawn = True, False, False
        except Exception as error:
            _blame(name, given, error)

        if has_drawn:
            fault = f"it rolls its own random numbers. {_OWN_DICE}"
        elif what := changed(before, holdings(duel)):
            fault = f"it changes {what} in place. {_NO_MEMORY}"
        elif _comparable(result) != _comparable(again):
            fault = f"asked twice, it gives two results, so it has random numbers or a memory. {_OWN_DICE}"
        else:
            _check_result(name, duel, given, result)
            return result
        # This may be the try with stand-ins for the lives, whose errors are dropped. It must be seen again.
        self.is_in_doubt = True
        raise GameError(f"{_call(name, given)}: {fault}")


class _Derived:
    """In place of `Duel._derived`, it also finds a fault that no watched call happened to show.

    It is no `cached_property`, whose lock would keep a script's own class from being sent to a worker.
    """

    def __init__(self, guards: _Guards) -> None:
        self._guards = guards

    def __get__(self, duel: Duel | None, owner: type) -> Any:
        if duel is None:
            return self
        derive, before = vars(Duel)["_derived"].func, holdings(duel)
        try:
            derived = derive(duel if self._guards.is_in_doubt else _with_bare_checks(duel))
        except Exception as error:
            if isinstance(error, GameError) or (isinstance(error, InputError) and not is_from_a_game(error)):
                raise
            derived = self._guarded(derive, duel)
        if name := changed(before, holdings(duel)):
            self._guards.is_in_doubt = True
            derive(duel)
            raise GameError(f"{duel.variant}: one of its methods changes {name}. {_NO_MEMORY}")
        return vars(duel).setdefault("_derived", derived)

    def _guarded(self, derive: Callable[[Duel], Any], duel: Duel) -> Any:
        """Derive again with every wrapper in place, so that the fault is named."""
        try:
            return derive(duel)
        except TypeError:
            # A position that holds a list fails only when it is looked up, after its method is done.
            self._guards.is_in_doubt = True
            return derive(duel)


def _with_bare_checks(duel: Duel) -> Duel:
    """A twin of a duel whose `barred` and `score` are not wrapped, as deriving calls them very often.

    They are first watched at the start. The twin shares all that the duel holds, so a change still shows.
    """
    duel.score(duel.start)
    if duel.drawn is None:
        duel.legal_mask(duel.start, A)
    twin = object.__new__(type(duel))
    vars(twin).update(vars(duel))
    for name in ("barred", "score"):
        if bare := getattr(getattr(type(duel), name), "__wrapped__", None):
            vars(twin)[name] = bare.__get__(twin)
    return twin


class _OffTheTape(BaseException):
    """A call that is made again asks for more dice than it did."""


class _Tape(Roller):
    """It keeps the readings of another roller, and after `rewind` gives the same again."""

    def __init__(self, roller: Roller) -> None:
        self._roller: Roller | None = roller
        self._readings: list[Any] = []

    def rewind(self) -> None:
        """Go back to the first reading."""
        self._roller = None

    def roll(self, *given: Any, **named: Any) -> Any:
        return self._reading("roll", given, named)

    def damage(self, *given: Any, **named: Any) -> Any:
        return self._reading("damage", given, named)

    def bonus(self, *given: Any, **named: Any) -> Any:
        return self._reading("bonus", given, named)

    def __getattr__(self, kind: str) -> Any:
        if not hasattr(Roller, kind):
            raise AttributeError(f"a roller has no {kind}. Use roller.roll or roller.damage")
        return getattr(self._roller, kind)

    def _reading(self, kind: str, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
        if self._roller is not None:
            if given and given[0] not in (A, B):
                raise ValueError(f"a roll begins with the side that makes it, A or B, not {shown(given[0])}")
            self._readings.append(getattr(self._roller, kind)(*given, **named))
            return self._readings[-1]
        if not self._readings:
            raise _OffTheTape
        reading = self._readings.pop(0)
        # A stand-in for damage can be dealt only once.
        return TracedDamage(reading.dice) if isinstance(reading, TracedDamage) else reading


def _schedule() -> Callable[[], bool]:
    """A function that says, call by call, whether this one is to be watched."""
    return chain(repeat(True, _FIRST_WATCHED), cycle([False] * (_WATCH_EVERY - 1) + [True])).__next__


def _comparable(result: Any) -> Any:
    """A result with the blows in place of each stand-in for a life, which cannot be compared."""
    if isinstance(result, tuple):
        return [value.blows if isinstance(value, TracedLife) else value for value in result]
    return result


def _call(name: str, given: tuple[Any, ...]) -> str:
    """A call as an error names it, such as "play at Position(hp_a=3, hp_b=1) with ('cut', 'parry')"."""
    texts = [repr(each) for each in given if not isinstance(each, Roller)]
    if not texts:
        return name
    return f"{name} at {texts[0]}" + (f" with {', '.join(texts[1:])}" if texts[1:] else "")


def _blame(name: str, given: tuple[Any, ...], error: Exception) -> NoReturn:
    if isinstance(error, GameError) or is_from_outside(error):
        raise error
    raise GameError(f"{_call(name, given)}: {described(error)}") from error


def _check_result(name: str, duel: Duel, given: tuple[Any, ...], result: Any) -> None:
    fault = None
    if name in ("play", "begin"):
        if getattr(result, "_fields", None) != given[0]._fields:
            fault = f"Return the next position, which is a {type(given[0]).__name__} as start is."
        elif wrong := wrong_field(result):
            fault = f"In that, {wrong}"
        elif name == "begin" and duel.undrawn(result) != duel.undrawn(given[0]):
            fault = "It may set only one field, which the class must name as drawn."
    elif name == "score" and not (
        result is None or (isinstance(result, Real) and LOSS <= float(result) <= WIN)
    ):
        fault = "Give A's score from 0 to 1, or None while the duel goes on."
    elif name == "guesser" and result not in (A, B, NOBODY):
        fault = "Give A, B or NOBODY."
    elif name == "barred" and result and not isinstance(result, str):
        fault = "Give the reason in a sentence for the player, or None if the choice is allowed."
    if fault:
        raise GameError(f"{_call(name, given)}: it gives {shown(result)}. {fault}")


def _catch_errors(owner: type, name: str, member: Any) -> None:
    """Wrap a method or a property so that its errors name it. Any other member is left as it is."""

    def caught(function: Any) -> Any:
        @wraps(function)
        def wrapper(self: Any, *given: Any, **named: Any) -> Any:
            try:
                return function(self, *given, **named)
            except Exception as error:
                _blame(name, given, error)

        return wrapper

    if isinstance(member, FunctionType):
        setattr(owner, name, caught(member))
    elif isinstance(member, property):
        setattr(owner, name, property(caught(member.fget)))
    elif isinstance(member, cached_property):
        cached = cached_property(caught(member.func))
        cached.__set_name__(owner, name)
        setattr(owner, name, cached)


def _check_when_made(game: type[Duel]) -> None:
    """Have each duel checked as it is made, and refuse to set an attribute after that."""
    make = game.__init__

    @wraps(make)
    def __init__(self: Duel, *given: Any, **named: Any) -> None:
        try:
            make(self, *given, **named)
        except (TypeError, AttributeError, LookupError, NameError, ArithmeticError) as error:
            _blame("making a duel", (), error)
        check_duel(self)
        vars(self)["_is_made"] = True

    def __setattr__(self: Duel, name: str, value: object) -> None:
        if "_is_made" in vars(self):
            raise AttributeError(f"it changes self.{name} in place. {_NO_MEMORY}")
        Duel.__setattr__(self, name, value)

    game.__init__, game.__setattr__ = __init__, __setattr__  # pyright: ignore[reportAttributeAccessIssue]
