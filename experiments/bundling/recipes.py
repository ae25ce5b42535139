"""How each bundled network is made."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch
from numpy.random import default_rng

from ...agents.networks.network import Network
from ...games.duelist import Duelist
from ...games.flurry import Flurry
from ...rules.duel import Duel
from ...rules.features import mean_damage
from ...rules.position import A, B
from ...solver.progress import Progress
from ...training.learning.policies import network_of
from ...training.trainer import train
from .ordinary import ORDINARY_RANGES, POOL_SIZES, training_pool
from .pairs import DRAWS, RANGES, STAT
from .teaching.descent import Descent
from .teaching.lessons import Inputs, Lessons, lessons_of, solved_values
from .teaching.symmetry import with_cards_turned


class Recipe(NamedTuple):
    """The size of one taught network and of its training.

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
# For each game's `ppo`: the size of its hidden layers, and the steps of its run.
REINFORCED = {"duelist": (160, 20_000_000), "flurry": (96, 6_000_000)}
_INTERVALS = 6
# However far a recipe is scaled down, it has so many duels and steps.
_LEAST = 4
# The share of the Flurries from the whole range in which the stats count.
_WITH_STATS = 0.25
# In a hard duel, each side needs at least so many blows to win.
_HARD_BLOWS = 2.5


def taught(variant: str, scale: float, progress: Progress) -> Network:
    """Make a game's agent `network` from the solver's values, doing the share `scale` of the usual work."""
    torch.set_num_threads(1)
    recipe = TAUGHT[variant].scaled(scale)
    first = DRAWS[variant](Random(0))
    names = Inputs(first).names
    parts = []
    # Solving the duels counts as the first half of the progress, and learning as the second.
    for number, duel in enumerate(_duels(variant, "lessons", recipe)):
        parts.append(lessons_of(Inputs(duel), solved_values(duel), recipe.positions, default_rng(number)))
        progress(number + 1, 2 * (recipe.duels + recipe.hard_duels))
    lessons = Lessons.joined(parts)
    if variant == "flurry":
        lessons = with_cards_turned(lessons, names)
    descent = Descent(lessons, first, names, recipe.widths, recipe.steps, recipe.decay)
    for done in descent.study():
        progress(recipe.steps + done, 2 * recipe.steps)
    return network_of(descent.actor(), variant, names, trained_for=RANGES[variant])


def reinforced(variant: str, scale: float, progress: Progress) -> Network:
    """Make a game's agent `ppo` by self-play, doing the share `scale` of the usual work."""
    width, usual_steps = REINFORCED[variant]
    steps = max(round(usual_steps * scale), _LEAST)
    pool = training_pool(variant, max(round(POOL_SIZES[variant] * scale), _LEAST))
    with TemporaryDirectory() as folder:
        train(
            pool,
            folder,
            method="expected",
            width=width,
            steps=steps,
            intervals=_INTERVALS,
            report=lambda grade, _: progress(min(grade.steps, steps), steps),
        )
        # The pool has a few wider duels too, but too few to vouch for those.
        return replace(Network.load(folder), trained_for=ORDINARY_RANGES[variant])


def _duels(variant: str, purpose: str, recipe: Recipe) -> Iterator[Duel]:
    draw = DRAWS[variant]
    for number in range(recipe.duels):
        rng = Random(f"{purpose} {number}")
        # Many are small, since those are quicker and teach as much.
        duel = draw(rng, rng.choice((20, 35, 60, 60)))
        yield _with_stats(duel, rng) if variant == "flurry" and rng.random() < _WITH_STATS else duel
    seeds = (Random(f"hard {purpose} {number}") for number in count())
    yield from islice(filter(_is_hard, (draw(rng, recipe.hard_hp) for rng in seeds)), recipe.hard_duels)


def _with_stats(duel: Duel, rng: Random) -> Duel:
    """The same Flurry under the rule `stats=hits`, with a random stat on each sheet."""
    for side in (A, B):
        duel = duel.with_stats(side, stat=rng.randint(*STAT))
    return duel.with_rules(stats="hits")


def _is_hard(duel: Duel) -> bool:
    """Whether a duel is long, and likely to be mixed in every round. It takes no solve to see."""
    is_long = all(duel.life[1 - side] / mean_damage(duel.blow(side)) >= _HARD_BLOWS for side in (A, B))
    if isinstance(duel, Flurry):
        return is_long and duel.rules.end == "hp"
    assert isinstance(duel, Duelist)
    can_guard = duel.rules.hit_needs_pass or duel.rules.counter_blocks
    return is_long and can_guard and sum(stats.bth for stats in duel.stats) >= 13
