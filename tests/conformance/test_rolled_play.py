"""Rolled play agrees with the exact odds, in every game."""

from collections import Counter
from random import Random

import pytest
from odds_cases import ending, stated_odds
from scipy.stats import binom

import touche
from touche.agents.grading.matchup import rolled
from touche.experiments.random_duels import random_duel
from touche.rules.position import A, B
from touche.rules.rolling import random_faces
from touche.rules.rounds import Round, begin_round, play_round

ROLLS = 600
# A count is out of line if one so far from its mean is rarer than this.
RARE = 1e-7


def assert_fits(counts, chances):
    assert set(counts) <= set(chances)
    for what, chance in chances.items():
        low, high = binom.interval(1 - RARE, ROLLS, min(chance, 1))
        assert low <= counts[what] <= high, what


@pytest.mark.parametrize("seed", range(3))
def test_the_dice_before_the_choices(variant, seed):
    duel, faces = random_duel(variant, seed, 4), random_faces(Random(seed))
    counts = Counter(duel.locate(begin_round(duel, duel.start, faces).position)[2] for _ in range(ROLLS))
    assert_fits(
        counts,
        {stage: chance for stage, chance in enumerate(duel.odds.chance) if duel.odds.phase[stage] == 0},
    )


@pytest.mark.parametrize("seed", range(3))
def test_where_a_round_leads(variant, seed):
    duel, rng = random_duel(variant, seed, 4), Random(seed)
    for _ in range(3):
        life_a, life_b = (rng.randint(1, life) for life in duel.life)
        position = duel.position(life_a, life_b, rng.randrange(duel.odds.stages))
        choices = rng.choice(duel.legal(position, A)), rng.choice(duel.legal(position, B))
        rounds = (play_round(duel, Round(position), choices, random_faces(rng)) for _ in range(ROLLS))
        assert_fits(
            Counter(ending(duel, each.after) for each in rounds), stated_odds(duel, position, choices)
        )


@pytest.mark.parametrize("names", [("nash", "random"), ("noble:skill=30", "noble:style=trickster,skill=0")])
@pytest.mark.slow
def test_whole_duels(duel, names):
    a, b = (touche.make_agent(name, duel, side) for side, name in enumerate(names))
    exact, sample = touche.head_to_head(a, b, duel), rolled(a, b, ROLLS, seed=1)
    assert exact.exact and abs(sample.score - exact.score) < 4 * sample.error
    assert sample.length == pytest.approx(exact.length, rel=0.15)
