"""How each bundled network is made. Only this module needs torch."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import default_rng

from ...agents.networks.network import Network
from ...games.duelist import Duelist
from ...games.flurry import Flurry
from ...rules.duel import Duel
from ...rules.position import A, B
from ...rules.sheet import MAX_HP
from ...solver.equilibrium import Progress
from ...training.learning.policies import network_of
from .pairs import DRAWS, RANGES
from .teaching.descent import Descent
from .teaching.lessons import Inputs, Lessons, lessons_of, solved_values
from .teaching.self_play import self_play_values
from .teaching.symmetry import with_cards_turned


class Recipe(NamedTuple):
    duels: int
    hard_duels: int
    """Further ones, of the kinds in which networks give most away."""
    hard_hp: int
    """The most in those."""
    positions: int
    """In each duel."""
    widths: tuple[int, ...]
    steps: int
    decay: float = 0.06
    """Of the weights."""

    def scaled(self, scale: float) -> "Recipe":
        duels, steps = (max(round(each * scale), _LEAST) for each in (self.duels, self.steps))
        return self._replace(duels=duels, hard_duels=round(self.hard_duels * scale), steps=steps)


TAUGHT = {
    "duelist": Recipe(20_000, 90_000, 60, 10, (320,) * 5, 36_000),
    "flurry": Recipe(2000, 1500, 30, 100, (128,) * 4, 12_000),
}
REINFORCED = {
    "duelist": Recipe(4000, 4000, 40, 10, (160,) * 4, 3000),
    "flurry": Recipe(800, 400, 30, 100, (96,) * 4, 3000),
}
GENERATIONS = 10
_LEAST = 4


def taught(variant: str, scale: float, progress: Progress) -> Network:
    """From the solver's values. `scale` shortens the work."""
    torch.set_num_threads(1)
    recipe, names, parts = TAUGHT[variant].scaled(scale), _names(variant), []
    for number, duel in enumerate(_duels(variant, "lessons", recipe)):
        parts.append(lessons_of(Inputs(duel), solved_values(duel), recipe.positions, default_rng(number)))
        progress(number + 1, 2 * (recipe.duels + recipe.hard_duels))
    lessons = _joined(variant, parts)
    descent = Descent(lessons, names, recipe.widths, recipe.steps, recipe.decay)
    for done in descent.study(lessons, recipe.steps):
        progress(recipe.steps + done, 2 * recipe.steps)
    return network_of(descent.actor(), variant, names, trained_for=RANGES[variant])


def reinforced(variant: str, scale: float, progress: Progress) -> Network:
    """By policy iteration: each generation's lessons are valued by the network's own play so far."""
    torch.set_num_threads(1)
    share, names = REINFORCED[variant].scaled(scale / GENERATIONS), _names(variant)
    steps = GENERATIONS * share.steps
    choices = len(DRAWS[variant](Random(0)).choices)
    at_random = np.zeros((choices, len(names)), np.float32), np.zeros(choices, np.float32)
    network, descent, generations = Network(variant, tuple(names), (at_random,)), None, []
    for generation in range(GENERATIONS):
        rng, parts = default_rng(generation), []
        for inputs in map(Inputs, _duels(variant, f"self-play {generation}", share)):
            parts.append(lessons_of(inputs, self_play_values(network, inputs, rng), share.positions, rng))
        generations += parts
        # The first third were valued by a weaker player.
        lessons = _joined(variant, generations[len(generations) // 3 :])
        descent = descent or Descent(lessons, names, share.widths, steps, share.decay)
        for done in descent.study(lessons, share.steps):
            progress(done, steps)
        network = network_of(descent.actor(), variant, names, trained_for=RANGES[variant])
    return network


def _names(variant: str) -> list[str]:
    return Inputs(DRAWS[variant](Random(0))).names


def _joined(variant: str, parts: list[Lessons | None]) -> Lessons:
    lessons = Lessons.joined(parts)
    return with_cards_turned(lessons, _names(variant)) if variant == "flurry" else lessons


def _duels(variant: str, purpose: str, recipe: Recipe) -> Iterator[Duel]:
    draw = DRAWS[variant]
    for number in range(recipe.duels):
        rng = Random(f"{purpose} {number}")
        yield draw(rng, rng.choice((20, 35, 60, 60)))  # small duels are quicker, and teach as much
    seeds = (Random(f"hard {purpose} {number}") for number in count())
    yield from islice(filter(_is_hard, (draw(rng, recipe.hard_hp) for rng in seeds)), recipe.hard_duels)


def _is_hard(duel: Duel) -> bool:
    """Long, and likely to be mixed in every round. It takes no solve to see."""
    if isinstance(duel, Flurry):
        return duel.rules.end == "hp" and min(_blows_to_win(duel, side) for side in (A, B)) >= 2.5
    assert isinstance(duel, Duelist)
    return (
        (duel.rules.hit_needs_pass or duel.rules.counter_blocks)
        and sum(fighter.bth for fighter in duel.stats) >= 13
        and min(_blows_to_win(duel, side) for side in (A, B)) >= 2.5
    )


def _blows_to_win(duel: Duel, side: int) -> float:
    odds = duel.blow(side).damage_odds(MAX_HP)
    return duel.life[1 - side] / float(odds @ np.arange(len(odds)))
