"""A duel's odds in forms that tests can compare."""

from collections import Counter
from itertools import product

import numpy as np

from touche.rules.odds.graph import GraphOdds
from touche.rules.odds.timed import TimedOdds
from touche.rules.position import A, B, score_for


def spelt_out(odds):
    """The chance of everything that can follow each pair of choices in each stage, whatever its number."""
    chances = Counter()
    for stage, table in enumerate(odds.table.tolist()):
        used = odds.transitions[:, 0] == table
        for (_, a, b, outcome), chance in zip(
            odds.transitions[used], odds.transition_chance[used], strict=True
        ):
            what = *odds.blows[outcome].ravel(), *odds.struck[outcome], odds.next_phase[outcome]
            chances[stage, a, b, *what] += chance
    return dict(chances)


def ending(duel, position):
    """A position, or only its score once the duel is over."""
    score = duel.score(position)
    return position if score is None else score


def stated_odds(duel, position, choices):
    """The chance of each `ending` of a round, read from `odds` as its docstring says."""
    odds, ends = duel.odds, Counter()
    if isinstance(odds, GraphOdds):
        return _along_edges(duel, position, choices)
    *start, stage = duel.locate(position)
    timed, next_phases = None, range(odds.phases)
    if isinstance(odds, TimedOdds):
        timed, odds = odds, odds.each_round
        number, stage = timed.round_of(stage)
        next_phases = timed.round_phases[number + 1] if number + 1 < timed.rounds else None
    rows = (odds.transitions[:, :3] == (odds.table[stage] + odds.shift_at(*start), *choices)).all(axis=1)
    for outcome, chance in zip(odds.transitions[rows, 3], odds.transition_chance[rows], strict=True):
        lives = [(start, chance)]
        for blows in np.diff(odds.blows[outcome], prepend=0).T:
            to_a, to_b = (odds.damage[side][blows[side]] for side in (A, B))
            lives = [(life, p) for life, p in lives if min(life) <= 0] + [
                ((life[A] - i, life[B] - j), p * to_a[i] * to_b[j])
                for life, p in lives
                if min(life) > 0
                for i, j in product(to_a.nonzero()[0], to_b.nonzero()[0])
            ]
        for (a, b), p in lives:
            if min(a, b) <= 0:
                ends[score_for(A if a > 0 else B if b > 0 else -1)] += p
            elif next_phases is None:
                ends[float(timed.final_score[a, b])] += p
            else:
                counts = a + duel.meter.out_at[A], b + duel.meter.out_at[B]
                ends[duel.meter.put(duel.phases[next_phases[odds.next_phase[outcome]]], counts)] += p
    return dict(ends)


def _along_edges(duel, position, choices):
    odds, ends = duel.odds, Counter()
    life_a, life_b, stage = duel.locate(position)
    nodes = {((life_a - 1) * odds.life[B] + life_b - 1) * odds.stages + stage: 1.0}
    for layer in odds.layers:
        a, b = layer.move_of[list(choices)]
        reached = Counter()
        for node, chance in nodes.items():
            used = layer.source == (node * layer.moves + a) * layer.moves + b
            for target, p in zip(layer.target[used].tolist(), layer.chance[used], strict=True):
                if target < 0:
                    ends[float(odds.ending_score[~target])] += chance * p
                else:
                    reached[target] += chance * p
        nodes = reached
    for place, chance in nodes.items():
        a, b, phase = map(int, np.unravel_index(place, (*odds.life, odds.phases)))
        counts = a + 1 + duel.meter.out_at[A], b + 1 + duel.meter.out_at[B]
        ends[duel.meter.put(duel.phases[phase], counts)] += chance
    return dict(ends)
