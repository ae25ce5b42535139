"""How each bundled network is made."""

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
from ...rules.features import mean_damage
from ...rules.position import A, B
from ...solver.equilibrium import Progress
from ...training.learning.policies import network_of
from .pairs import DRAWS, RANGES
from .teaching.descent import Descent
from .teaching.lessons import Inputs, Lessons, lessons_of, solved_values
from .teaching.self_play import self_play_values
from .teaching.symmetry import with_cards_turned


class Recipe(NamedTuple):
    """The size of one network and of its training.

    Attributes:
        duels: How many duels are drawn from the whole range.
        hard_duels: How many more are drawn of the kinds in which networks give most away.
        hard_hp: The most hit points in those.
        positions: How many lessons each duel gives.
        widths: The sizes of the hidden layers.
        steps: How many steps of descent are taken.
        decay: The weight decay.
    """

    duels: int
    hard_duels: int
    hard_hp: int
    positions: int
    widths: tuple[int, ...]
    steps: int
    decay: float = 0.06

    def scaled(self, scale: float) -> "Recipe":
        """The same recipe with this share of the duels and the steps."""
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
# However far a recipe is scaled down, it has so many duels and steps.
_LEAST = 4
# In a hard duel, each side needs at least so many blows to win.
_HARD_BLOWS = 2.5


def taught(variant: str, scale: float, progress: Progress) -> Network:
    """Make a game's network `ppo` from the solver's values, doing the share `scale` of the usual work."""
    torch.set_num_threads(1)
    recipe = TAUGHT[variant].scaled(scale)
    names = _names(variant)
    parts = []
    # Solving the duels counts as the first half of the progress, and learning as the second.
    for number, duel in enumerate(_duels(variant, "lessons", recipe)):
        parts.append(lessons_of(Inputs(duel), solved_values(duel), recipe.positions, default_rng(number)))
        progress(number + 1, 2 * (recipe.duels + recipe.hard_duels))
    lessons = _joined(variant, parts)
    descent = Descent(lessons, names, recipe.widths, recipe.steps, recipe.decay)
    for done in descent.study(lessons, recipe.steps):
        progress(recipe.steps + done, 2 * recipe.steps)
    return network_of(descent.actor(), variant, names, trained_for=RANGES[variant])


def reinforced(variant: str, scale: float, progress: Progress) -> Network:
    """Make a game's network `ppo:model=rl`, doing the share `scale` of the usual work.

    This is policy iteration: each generation's lessons are valued by the network's own play so far.
    """
    torch.set_num_threads(1)
    share = REINFORCED[variant].scaled(scale / GENERATIONS)
    names = _names(variant)
    steps = GENERATIONS * share.steps
    choices = len(DRAWS[variant](Random(0)).choices)
    at_random = np.zeros((choices, len(names)), np.float32), np.zeros(choices, np.float32)
    network = Network(variant, tuple(names), (at_random,))
    descent = None
    parts = []
    for generation in range(GENERATIONS):
        rng = default_rng(generation)
        for inputs in map(Inputs, _duels(variant, f"self-play {generation}", share)):
            parts.append(lessons_of(inputs, self_play_values(network, inputs, rng), share.positions, rng))
        # The oldest third of the lessons are dropped, since a weaker player valued them.
        lessons = _joined(variant, parts[len(parts) // 3 :])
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
        # Many are small, since those are quicker and teach as much.
        yield draw(rng, rng.choice((20, 35, 60, 60)))
    seeds = (Random(f"hard {purpose} {number}") for number in count())
    yield from islice(filter(_is_hard, (draw(rng, recipe.hard_hp) for rng in seeds)), recipe.hard_duels)


def _is_hard(duel: Duel) -> bool:
    """Whether a duel is long, and likely to be mixed in every round. It takes no solve to see."""
    is_long = all(duel.life[1 - side] / mean_damage(duel.blow(side)) >= _HARD_BLOWS for side in (A, B))
    if isinstance(duel, Flurry):
        return is_long and duel.rules.end == "hp"
    assert isinstance(duel, Duelist)
    can_guard = duel.rules.hit_needs_pass or duel.rules.counter_blocks
    return is_long and can_guard and sum(stats.bth for stats in duel.stats) >= 13
