"""A game's shorter way to its odds gives what trying every path gives, and never outlives an override."""

from itertools import product

import numpy as np
import pytest
from odds_cases import spelt_out
from solver_cases import HOUSE_RULES, tiny_duelist

import touche
from touche.experiments.random_duels import random_duel
from touche.games import all_games
from touche.games.duelist import Duelist
from touche.games.flurry import Flurry
from touche.rules.odds.blows import BlowOdds
from touche.rules.odds.deriving import derive_odds
from touche.rules.odds.graph import GraphOdds
from touche.solver.dispatch import method_for
from touche.solver.general.rounds import Rounds

FAST = [name for name, game in all_games().items() if "fast_odds" in vars(game)]


def assert_same_rounds(one, other):
    """Nodes may be numbered in any way, so compare the payoffs of arbitrary values and of who was hit."""
    who_was_hit = np.broadcast_to(np.arange(4).reshape(2, 2), (4, one.choices, one.choices, 2, 2))
    values = np.random.default_rng(0).random(4 * one.places)
    rounds = Rounds(one, who_was_hit), Rounds(other, who_was_hit)
    games = (each.stage_games(each.worth_of_tails(values)) for each in rounds)
    for (_, of_one), (_, of_other) in zip(*games, strict=True):
        assert np.abs(of_one - of_other).max() < 1e-12


def assert_same_payoffs(one, other):
    """Odds of two forms are compared by the payoffs of arbitrary values and of who was hit."""
    who_was_hit = np.broadcast_to(np.arange(4).reshape(2, 2), (4, one.choices, one.choices, 2, 2))
    values = np.zeros((one.life[0] + 1, 4 * one.phases, one.life[1] + 1))
    values[1:, :, 1:] = np.random.default_rng(0).random(values[1:, :, 1:].shape)
    of_one, of_other = (method_for(odds).with_memory(who_was_hit).payoffs(values) for odds in (one, other))
    for life_a, life_b, stage in product(*(range(1, life + 1) for life in one.life), range(one.stages)):
        assert np.abs(of_one.at(life_a, life_b, stage) - of_other.at(life_a, life_b, stage)).max() < 1e-12


def assert_same(one, other):
    assert (one.phases, one.stages) == (other.phases, other.stages)
    for part in ("life", "moves", "phase", "chance", "guesser", "legal"):
        assert np.allclose(getattr(one.odds, part), getattr(other.odds, part), rtol=0, atol=1e-12), part
    if isinstance(one.odds, GraphOdds):
        assert_same_rounds(one.odds, other.odds)
        return
    if isinstance(other.odds, GraphOdds):
        assert_same_payoffs(one.odds, other.odds)
        return
    assert spelt_out(one.odds) == pytest.approx(spelt_out(other.odds), abs=1e-12)
    for side in (0, 1):
        blows = one.odds.blows[one.odds.transitions[:, 3], side].max() + 1
        assert one.odds.damage[side][:blows] == pytest.approx(other.odds.damage[side][:blows], abs=1e-12)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
@pytest.mark.parametrize("variant", FAST)
def test_fast_odds_are_the_derived_odds(variant, seed):
    duel = random_duel(variant, seed)
    if not isinstance(duel.odds, BlowOdds) or duel.odds.table_shift:
        # Every position is played, so few must do.
        duel = random_duel(variant, seed, 3)
    if getattr(duel.rules, "rounds", 0) > 2:
        duel = duel.with_rules(rounds=2)
    if "dice" in duel.Stats.declared:  # Twenty dice a side have too many paths for a quick test.
        for side, stats in enumerate(duel.stats):
            duel = duel.with_stats(side, dice=min(stats.dice, 5))
    assert_same(duel.fast_odds(), derive_odds(duel))


@pytest.mark.slow
@pytest.mark.parametrize("rules", HOUSE_RULES.values(), ids=HOUSE_RULES)
def test_the_duelists_house_rules_have_the_derived_odds(rules):
    duel = tiny_duelist(**rules)
    assert not isinstance(duel.odds, GraphOdds)
    assert_same(duel.fast_odds(), derive_odds(duel))


def test_a_flurry_that_overrides_one_method_has_its_own_odds():
    class NoGifts(Flurry):
        def gift(self, their_fumbles, my_fumbles):
            return 0

    usual = touche.load_duel("flurry")
    assert max(touche.solve(usual).leads) == 9
    assert max(touche.solve(NoGifts(*usual.sheets)).leads) == 6


def test_a_duelist_that_overrides_one_method_has_its_own_odds():
    class EasyHits(Duelist):
        def total_to_hit(self, side):
            return super().total_to_hit(side) - 1

    usual = touche.load_duel("duelist", "knight", "count", hp=(6, 6))
    changed = touche.solve(EasyHits(*usual.sheets)).value
    assert changed == pytest.approx(touche.solve(usual.with_rules(hit="meet")).value, abs=1e-9)
    assert changed != pytest.approx(touche.solve(usual).value, abs=1e-4)
