"""What perfect play comes to, against duels that are really rolled and against brute force."""

from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
from solver_cases import duelist, flurry, stalling, swapped

from touche import solve
from touche.agents.basic import Nash
from touche.agents.seat import Seat
from touche.rules.match import Match
from touche.rules.position import A, B
from touche.rules.rolling import random_faces
from touche.solver.dispatch import method_for
from touche.solver.memory import with_memory
from touche.solver.mixes import even_mixes

DUELS = 1000
EARNS_THE_GUESS = stalling((5, 5))  # too short a duel for stalling to pay


def rolled(duel, players, rng):
    """One duel's results, rounds, and rounds with each guesser and each choice."""
    match, seats = Match(duel, random_faces(rng)), [Seat(player, rng) for player in players]
    counts = Counter()
    while match.score is None:
        choices = match.choices(tuple(seat.commit(match.position) for seat in seats))
        counts.update(["length", match.position.guesser, *enumerate(choices)])
        match.play(choices)
    return counts + Counter([{1: "win", 0.5: "draw", 0: "loss"}[match.score]])


@pytest.mark.parametrize(
    "duel",
    [
        duelist("knight", "count", (7, 9)),
        duelist("garth", "karto", end="touches", touches=2, naturals=True, counter_blocks=True),
        EARNS_THE_GUESS,
        swapped(EARNS_THE_GUESS),
        flurry({"dice": 4}, cards="spent", card_bonus="3,2,1"),
        flurry({"hp": 4}, {"hp": 3}, end="hp", damage="margin", ties="cards"),
    ],
    ids=["as written", "touches", "b guesses", "a guesses", "spent", "margin"],
)
def test_rolled_duels_match_the_exact_odds(duel):
    solution, rng = solve(duel), Random(1)
    players, usage = [Nash(duel, side) for side in (A, B)], solution.usage
    duels = [rolled(duel, players, rng) for _ in range(DUELS)]
    exact = {key: getattr(solution, key) for key in ("win", "draw", "loss", "length")}
    exact |= dict(zip("ab", usage.guesses, strict=True))
    exact |= {place: share * solution.length for place, share in np.ndenumerate(usage.choices)}
    for key, mean in exact.items():
        counts = np.array([each[key] for each in duels])
        assert abs(counts.mean() - mean) <= 4 * counts.std() / DUELS**0.5 + 4 / DUELS, key


def test_perfect_play_earns_the_guess_in_some_duels_only():
    assert solve(EARNS_THE_GUESS).usage.guesses[B] > 0.1
    assert solve(duelist("knight", "count")).usage.guesses == (0, 0)


def has_saddle(solution, lead):
    """With every plan of a guesser written out."""
    duel, guesser = solution.duel, getattr(solution.position, "guesser", "none")
    if guesser == "none":
        payoffs = solution.stage(lead).matrix.payoffs
    else:
        mine = solution.stage().payoffs
        mine = mine if guesser == "a" else -mine.T
        answers = [[duel.answer(guess, script) for script in range(36)] for guess in range(6)]
        payoffs = np.array([np.where(told, yes, no) for told in answers for yes, no in product(mine, mine)])
    worst_in_row = payoffs <= payoffs.min(axis=1, keepdims=True) + 1e-11
    return (worst_in_row & (payoffs >= payoffs.max(axis=0) - 1e-11)).any()


@pytest.mark.parametrize(
    ("duel", "guesser"),
    [
        (duelist("knight", "karto", (9, 6)), "none"),
        (duelist("garth", "karto", (9, 6), counter_blocks=True), "b"),
        (duelist("garth", "count", (9, 6)), "a"),
        (flurry({"dice": 4}, card_bonus="3,2,1"), "none"),
    ],
)
def test_the_mixed_share_is_that_of_rounds_without_a_saddle_point(duel, guesser):
    solution, odds = solve(duel).at(guesser=guesser), duel.odds
    mixed = 0.0
    for a, b, stage in np.ndindex(*duel.life, odds.stages):
        visits = solution._flow.visits[a + 1, odds.phase[stage], b + 1] * odds.chance[stage]
        at = duel.position(a + 1, b + 1, stage)
        if visits:
            lead = getattr(at, duel.drawn) if duel.drawn else 0
            mixed += visits * (not has_saddle(solution.from_position(at), lead))
    assert 0 < mixed < solution.length
    assert solution.usage.mixed == pytest.approx(mixed / solution.length, abs=1e-9)


def test_play_is_followed_through_more_phases_than_a_word_has_bits():
    odds = duelist("knight", "count", (2, 2)).odds
    counting = np.broadcast_to(((np.arange(40) + 1) % 40)[:, None, None, None, None], (40, 36, 36, 2, 2))

    def followed(odds):
        row = tuple(even_mixes(odds, side) for side in (0, 1))
        return method_for(odds).follow(lambda _: row)

    plain, remembering = followed(odds), followed(with_memory(odds, counting))
    assert remembering.visits[2, 64:, 2].any()
    assert (remembering.score, remembering.length) == pytest.approx((plain.score, plain.length), abs=1e-12)
