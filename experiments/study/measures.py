"""What is measured of one duel."""

import math
from typing import Any

import numpy as np

from ...games.duelist.abilities import ABILITIES, modifier
from ...rules.duel import Duel
from ...rules.odds import Floats
from ...rules.position import SIDES, A, B
from ...solver.solution import solve
from .dead import find_alive

USED = 0.01
"""A move counts as used when it makes up this share of one side's play."""


def moves_of(duel: Duel) -> tuple[str, ...]:
    return duel.guesses or duel.choices


def by_move(duel: Duel, choices: Floats) -> Floats:
    """[..., move] From [..., script]: a script counts half for each of its moves. Cards stay as they are."""
    if not duel.guesses:
        return choices
    scripts = choices.reshape(*choices.shape[:-1], len(duel.guesses), -1)
    return (scripts.sum(axis=-1) + scripts.sum(axis=-2)) / 2


def columns(duel: Duel) -> list[str]:
    """The keys of `measure`, which are the same for every point of a study."""
    guess = [f"guess_{what}_{side}" for what in ("earned", "worth") for side in SIDES if duel.guesses]
    uses = [f"use_{side}_{move}" for side in SIDES for move in moves_of(duel)]
    return [
        "value",
        "win",
        "draw",
        "loss",
        "gap",
        "length",
        "mixed",
        "skill",
        *guess,
        *uses,
        "dead_a",
        "dead_b",
        *(f"dead_first_{side}" for side in SIDES if duel.guesses),
    ]


def measure(duel: Duel) -> dict[str, Any]:
    solution = solve(duel)
    usage, moves = solution.usage, moves_of(duel)
    found: dict[str, Any] = {key: getattr(solution, key) for key in ("value", "win", "draw", "loss", "gap")}
    found |= {"length": solution.length if math.isfinite(solution.length) else None, "mixed": usage.mixed}
    found["skill"] = max(sum(solution.even_play_losses), 0.0)
    if duel.guesses:
        held = (
            [solution.at(guesser=side).value for side in SIDES]
            if duel.odds.stages > 1
            else [solution.value] * 2
        )
        found |= {f"guess_earned_{side}": rounds for side, rounds in zip(SIDES, usage.guesses, strict=True)}
        found |= {"guess_worth_a": held[A] - solution.value, "guess_worth_b": solution.value - held[B]}
    uses, alive = by_move(duel, usage.choices), find_alive(duel)
    dead = {"dead": ~alive.played} | ({"dead_first": ~alive.first} if duel.guesses else {})
    for side, name in enumerate(SIDES):
        found |= {f"use_{name}_{move}": float(use) for move, use in zip(moves, uses[side], strict=True)}
        for key, flags in dead.items():
            found[f"{key}_{name}"] = ",".join(moves[move] for move in np.flatnonzero(flags[side]))
    return found


def sensitivity(duel: Duel, side: int) -> dict[str, float]:
    """What a side gains from a modifier one higher; or if it has the highest, loses from one lower."""
    sheet, value, gains = duel.sheets[side], solve(duel).value, {}
    scores = {modifier(score): score for score in range(1, 26)}
    for ability in ABILITIES:
        step = 1 if duel.stats[side].modifier(ability) + 1 in scores else -1
        abilities = {key: getattr(sheet.abilities, key) for key in ABILITIES}
        abilities[ability] = scores[duel.stats[side].modifier(ability) + step]
        changed = duel.with_stats(side, abilities=abilities)
        gains[ability] = (solve(changed).value - value) * step * (1 - 2 * side)
    return gains
