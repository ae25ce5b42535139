"""What is measured of one duel. docs/tutorials/house-rule.md says what each column means."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ...rules.duel import Duel
from ...rules.errors import InputError, shown
from ...rules.position import SIDES, A, B, Position
from ...solver.solution import Solution, solve
from .dead import find_alive
from .moves import by_move, move_groups, moves_of

# A move counts as used when it makes up this share of one side's play.
USED = 0.01

# A value for each column of a study's results.
Row = dict[str, Any]
# A user's further columns, each with the function that measures it.
OwnMeasures = Mapping[str, Callable[[Solution], Any]]


def columns(duel: Duel) -> list[str]:
    """The keys of `measure`, in the order in which a table has them."""
    names = ["value", "win", "draw", "loss", "gap", "length", "mixed", "skill"]
    if duel.guesses:
        names += ["guess_earned_a", "guess_earned_b", "guess_worth_a", "guess_worth_b"]
    names += [f"use_{side}_{move}" for side in SIDES for move in moves_of(duel)]
    names += ["dead_a", "dead_b"]
    if _openings_may_come_later(duel):
        names += ["dead_first_a", "dead_first_b"]
    return names


def check_own_measures(own: OwnMeasures, duel: Duel, axes: Iterable[str]) -> None:
    """Raise InputError unless these are functions, by names that a study over `axes` leaves free."""
    if not isinstance(own, Mapping) or not all(map(callable, own.values())):
        raise InputError('give a dict of functions, as in {"states": lambda solution: solution.states}.')
    for name in ("point", "error", *axes, *columns(duel)):
        if name in own:
            raise InputError(f"{shown(name)} is a column already. Choose another name.")


def measure(duel: Duel, own: OwnMeasures | None = None) -> Row:
    """Solve a duel, and give a value for each of its `columns`, and for each of a user's `own` measures.

    Raises:
        InputError: The duel is too large, or a user's measure gives more than one value.
    """
    solution = solve(duel)
    row: Row = {name: getattr(solution, name) for name in ("value", "win", "draw", "loss", "gap")}
    row["length"] = solution.length if math.isfinite(solution.length) else None
    row["mixed"] = solution.usage.mixed
    row["skill"] = max(sum(solution.even_play_losses), 0.0)
    if duel.guesses:
        row["guess_earned_a"], row["guess_earned_b"] = solution.usage.guesses
        row["guess_worth_a"] = _value_with_guess(solution, A) - solution.value
        row["guess_worth_b"] = solution.value - _value_with_guess(solution, B)

    moves, uses, alive = moves_of(duel), by_move(duel, solution.usage.choices), find_alive(duel)
    for side, name in enumerate(SIDES):
        row |= {f"use_{name}_{move}": float(use) for move, use in zip(moves, uses[side], strict=True)}
        row[f"dead_{name}"] = _dead_names(moves, alive.played[side])
        if _openings_may_come_later(duel):
            row[f"dead_first_{name}"] = _dead_names(duel.openings, alive.first[side])
    return row | {name: _one_value(name, function(solution)) for name, function in (own or {}).items()}


def _one_value(name: str, given: object) -> object:
    if isinstance(given, np.generic | np.ndarray) and given.ndim == 0:
        given = given.item()
    if not isinstance(given, int | float | str | None):
        raise InputError(f"the measure {shown(name)} gave {shown(given)}. Give one number or text.")
    return given


def mean_uses(row: Row, moves: tuple[str, ...]) -> list[float]:
    """The share of play of each of these `moves` in a row, as the mean of both sides."""
    return [(row.get(f"use_a_{move}", 0) + row.get(f"use_b_{move}", 0)) / 2 for move in moves]


def _openings_may_come_later(duel: Duel) -> bool:
    return len(move_groups(duel)[0].slots) > 1


def _dead_names(moves: tuple[str, ...], alive: Any) -> str:
    return ",".join(move for move, is_alive in zip(moves, alive, strict=True) if not is_alive)


def _value_with_guess(solution: Solution, side: int) -> float:
    """The value of the position most like the start in which a side holds the guess, if there is one."""
    duel = solution.duel
    lives = duel.meter.read(duel.start)
    positions = [duel.meter.put(phase, lives) for phase in duel.phases]
    holding = [position for position in positions if duel.guesser(position) == side]

    def differences(position: Position) -> int:
        return sum(here != at_start for here, at_start in zip(position, duel.start, strict=True))

    return solution.from_position(min(holding, key=differences, default=duel.start)).value


def sensitivity(duel: Duel, side: int, key: str) -> dict[str, float]:
    """What each part of a sheet key is worth, such as each of the abilities.

    Args:
        duel: The duel as it is.
        side: Whose sheet is changed.
        key: The name of a sheet key that has parts.

    Returns:
        For each part, the score that the side gains with it one step higher. Where it can go no higher, the
        score that the side loses with it one step lower.
    """
    value, gains = solve(duel).value, {}
    for part, step, changed in duel.Stats.declared[key].part_steps(getattr(duel.stats[side], key)):
        gain_for_a = step * (solve(duel.with_stats(side, **{key: changed})).value - value)
        gains[part] = gain_for_a if side == A else -gain_for_a
    return gains
