"""Signs that a game's method is not pure: that it draws random numbers, or changes what it can reach."""

import os
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ...rules.duel import Duel
from .faults import is_ours

_RANDOM_MODULES = ("random", "secrets", "uuid", "numpy.random")
_RANDOM_NAMES = {"random", "secrets", "uuid", "urandom", "default_rng", "rng"}
_DEEPEST = 4


def own_classes(game: type) -> list[type]:
    """A class and its bases, less those of Touché and of Python."""
    standard = ("builtins", "abc", "typing")
    return [each for each in game.__mro__ if not is_ours(each.__module__) and each.__module__ not in standard]


def may_draw(game: type[Duel]) -> bool:
    """Whether any function of a game's classes, or one that they name, mentions a source of chance."""
    members = [item for each in own_classes(game) for item in vars(each).items()]
    waiting = [member for name, member in members if name != "random_stats"]
    seen: set[FunctionType] = set()
    while waiting:
        member = waiting.pop()
        if _is_chance(member):
            return True
        if isinstance(member, property | cached_property | staticmethod | classmethod):
            waiting += [getattr(member, name, None) for name in ("fget", "func", "__func__")]
        elif isinstance(member, FunctionType) and member not in seen and not is_ours(member.__module__ or ""):
            seen.add(member)
            names = set(_names_in(member.__code__))
            if names & _RANDOM_NAMES:
                return True
            waiting += [member.__globals__.get(name) for name in names]
    return False


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _is_chance(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__.startswith(_RANDOM_MODULES)
    owner = getattr(value, "__self__", value)
    kind = owner if isinstance(owner, type | FunctionType) else type(owner)
    return (kind.__module__ or "").startswith(_RANDOM_MODULES)


def with_draws_seen(call: Callable[[], Any]) -> tuple[Any, bool]:
    """What `call` gives, and whether it drew one of Python's random numbers. Other threads do not count."""
    if sys.getprofile() is not None:
        return call(), False
    draws = []

    def notice(_: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and (
            function is os.urandom or isinstance(getattr(function, "__self__", None), random.Random)
        ):
            draws.append(function)

    sys.setprofile(notice)
    try:
        result = call()
    finally:
        sys.setprofile(None)
    return result, bool(draws)


def holdings(duel: Duel) -> dict[str, Any]:
    """A copy of all that the designer keeps on a duel, on its classes and at the top of their modules."""
    held: dict[str, Any] = {}
    classes = own_classes(type(duel))
    for each in classes:
        members = list(vars(each).items())
        held |= {f"self.{name}": value for name, value in members if not hasattr(value, "__get__")}
        # Of a module, only what the methods name is theirs: a script or a notebook keeps much else.
        for function in (_unwrapped(member) for _, member in members):
            if isinstance(function, FunctionType) and not is_ours(function.__module__ or ""):
                names = function.__globals__.keys() & _names_in(function.__code__)
                held |= {name: function.__globals__[name] for name in names}
    ours = [each for each in type(duel).__mro__ if each not in classes]
    for name, value in list(vars(duel).items()):
        if not any(name in vars(each) for each in ours):
            held[f"self.{name}"] = value
    return {name: _copied(value) for name, value in held.items() if "__" not in name and "_abc_" not in name}


def changed(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    """The name of something that differs between two `holdings`. What was not there before does not count."""
    return next((name for name, value in before.items() if after.get(name, value) != value), None)


def _unwrapped(member: Any) -> Any:
    return getattr(member, "__wrapped__", member)


def _copied(value: Any, depth: int = 0) -> Any:
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if depth < _DEEPEST:
        if isinstance(value, dict):
            return [(key, _copied(each, depth + 1)) for key, each in list(value.items())]
        if isinstance(value, list | tuple | set | deque | bytearray):
            return [_copied(each, depth + 1) for each in list(value)]
        is_data = not callable(value) and not isinstance(value, ModuleType)
        if is_data and hasattr(value, "__dict__") and not is_ours(type(value).__module__):
            # A cached property fills itself in when it is first read, which is no change.
            members = {
                k: v for k, v in vars(value).items() if not hasattr(getattr(type(value), k, 0), "func")
            }
            return _copied(members, depth + 1)
    return None
