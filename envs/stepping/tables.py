"""The exact odds and the observations of a pool of duels, laid out for the kernel. No rule is restated.

The duels' arrays are joined end to end, so stages and outcomes are numbered across the whole pool.
`rules/odds` and the modules that it names explain the terms. In odds that are a graph, a **landing**
is where an edge leads: a node of the next layer, a place or an ending.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...agents.observations import Observer, Singles, observers_of
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.odds import Bools, Ints, Odds
from ...rules.odds.blows import BlowOdds
from ...rules.odds.graph import HIT_CASES, GraphOdds
from ...rules.odds.timed import TimedOdds
from ...rules.position import A, B
from ...solver.jit import Records
from .draws import Distributions

_STAGE = np.dtype(
    [
        ("number", "i4"),  # Its number within its own duel.
        ("guesser", "i4"),
        ("outcomes", "i4"),  # The first distribution of outcomes. There is one for each pair of choices.
        ("next_round", "i4"),  # In a timed duel, what is added to an outcome's `next_stage`.
        ("is_last", "?"),  # Whether a timed duel stops after it.
        ("has_bands", "?"),  # Whether its outcomes depend on the lives.
        ("has_barred", "?"),  # Whether either side has a choice that is barred.
    ],
    align=True,
)
_OUTCOME = np.dtype(
    [
        # The distributions of the damage that each side takes, in the first exchange and in the second.
        ("first_a", "i4"),
        ("first_b", "i4"),
        ("second_a", "i4"),
        ("second_b", "i4"),
        ("next_stage", "i4"),  # The distribution of the next round's stage.
        # Whether the round counts as a hit on each side: as a whole, and if its first exchange ends the duel.
        ("struck_a", "?"),
        ("struck_b", "?"),
        ("struck_early_a", "?"),
        ("struck_early_b", "?"),
    ],
    align=True,
)
_LANDING = np.dtype(
    [
        # For a node, the first distribution of its edges. For a place, the distribution of its stage.
        ("next", "i4"),
        # For a place or an ending, the lives. For an ending, A's reward too.
        ("life_a", "i4"),
        ("life_b", "i4"),
        ("reward", "f4"),
    ],
    align=True,
)
# In `next`, for an ending.
NOTHING_NEXT = -1


class Tables(NamedTuple):
    """All that the kernel knows of the duels.

    Attributes:
        spans: With `buckets`, the distributions of outcomes, damage and stages. See `draws.py`.
        stages: [stage] A record of each.
        outcomes: [outcome] A record of each.
        landings: [landing] A record of each.
        pairs: [exchange, A's choice, B's choice] The number of the pair of moves that meet.
        legal: [stage, side, choice] Whether a choice may be made.
        opening_moves: [choice] The move that a choice opens with.
        life_features: [life, feature] The `lives` of each duel's `Observer`, A's and then B's.
        outcome_shifts: [life] In the same rows, what a life adds to a stage's `outcomes`.
        final_rewards: [duel, A's life, B's life], flattened. A's reward when a timed duel's rounds run out.
        moment_features: [stage, side, moment, feature] Their `moments`.
        choice_features: [choice, feature] How the history shows a choice.
    """

    spans: Records
    buckets: Records
    stages: Records
    outcomes: Records
    landings: Records
    pairs: Records
    legal: Bools
    opening_moves: Ints
    life_features: Singles
    outcome_shifts: Ints
    final_rewards: Singles
    moment_features: Singles
    choice_features: Singles


class Layout(NamedTuple):
    """One duel's size, and where its parts are in the `Tables`.

    Attributes:
        life_a: A's life at the start.
        life_b: B's life at the start.
        first_edges: Where the odds are a graph, the distribution of edges for the first state and pair of
            moves. Otherwise NOTHING_NEXT.
        first_pairs: How many pairs of moves there are in the first exchange.
        life_features_a: The row of `life_features` for A's life of 0.
        life_features_b: The row for B's life of 0.
        final_rewards: In a timed duel, where its part of `final_rewards` starts.
        stages: How many stages it has.
        first_stage: The number of its first stage in the pool.
        start: The distribution of the stage in which it starts.
    """

    life_a: int
    life_b: int
    first_edges: int
    first_pairs: int
    life_features_a: int
    life_features_b: int
    final_rewards: int
    stages: int
    first_stage: int
    start: int


def lay_out(duels: Sequence[Duel]) -> tuple[Tables, dict[Duel, Layout], Observer]:
    """Make the tables of a pool of duels.

    Returns:
        The tables, each duel's place in them, and the first duel's observer, whose names fit them all.

    Raises:
        InputError: The duels do not have the same choices and features.
    """
    observers = observers_of(duels)
    names = observers[0].names()
    if any(each.names() != names or len(each.choices) != len(observers[0].choices) for each in observers):
        raise InputError("the duels of a pool differ in game or moves. Give them all the same moves.")

    distributions = Distributions()
    layouts, stages, outcomes, landings = {}, [], [np.zeros(0, _OUTCOME)], [np.zeros(0, _LANDING)]
    outcome_shifts, final_rewards = [], []
    first_stage = first_outcome = first_landing = first_life = first_reward = 0
    for duel in duels:
        odds = duel.odds
        stages.append(_stage_records(odds))
        # Each phase has a distribution of its stages, and the duel starts in phase 0.
        start = distributions.add(odds.phases, odds.phase, first_stage + np.arange(odds.stages), odds.chance)
        first_edges = NOTHING_NEXT
        each_round = odds.each_round if isinstance(odds, TimedOdds) else odds
        outcome_shifts.append(_outcome_shifts(each_round))
        final_rewards.append(np.zeros(0))
        if isinstance(odds, TimedOdds):
            _mark_rounds(odds, stages[-1])
            final_rewards[-1] = 2 * odds.final_score.ravel() - 1
        if isinstance(each_round, BlowOdds):
            # The stages of a timed duel are those of one round, over and over.
            by_stage = _add_outcomes(each_round, distributions, first_outcome)
            stages[-1]["outcomes"] = np.resize(by_stage, odds.stages)
            stages[-1]["has_bands"] = each_round.table_shift is not None
            outcomes.append(_outcome_records(each_round, distributions, start))
            first_outcome += len(outcomes[-1])
        elif isinstance(odds, GraphOdds):
            first_edges, records = _add_edges(odds, distributions, first_landing, start)
            landings.append(records)
            first_landing += len(records)
        layouts[duel] = Layout(
            life_a=odds.life[A],
            life_b=odds.life[B],
            first_edges=first_edges,
            first_pairs=len(duel.exchange_moves[0]) ** 2,
            life_features_a=first_life,
            life_features_b=first_life + odds.life[A] + 1,
            final_rewards=first_reward,
            stages=odds.stages,
            first_stage=first_stage,
            start=start,
        )
        first_stage += odds.stages
        first_reward += len(final_rewards[-1])
        first_life += (odds.life[A] + 1) + (odds.life[B] + 1)

    tables = Tables(
        spans=distributions.spans,
        buckets=distributions.buckets,
        stages=np.concatenate(stages),
        outcomes=np.concatenate(outcomes),
        landings=np.concatenate(landings),
        pairs=_pairs_of_moves(duels[0]),
        legal=np.concatenate([duel.odds.legal.transpose(1, 0, 2) for duel in duels]).copy(order="C"),
        opening_moves=duels[0].choice_moves[:, 0].astype(np.int64, order="C"),
        life_features=np.concatenate([table for observer in observers for table in observer.lives]),
        outcome_shifts=np.concatenate(outcome_shifts),
        final_rewards=np.concatenate(final_rewards).astype(np.float32),
        moment_features=np.concatenate([observer.moments for observer in observers]),
        choice_features=observers[0].choices,
    )
    return tables, layouts, observers[0]


def _stage_records(odds: Odds) -> Records:
    """One duel's stages, without their outcomes."""
    records = np.zeros(odds.stages, _STAGE)
    records["number"] = np.arange(odds.stages)
    records["guesser"] = odds.guesser
    records["has_barred"] = ~odds.legal.all(axis=(0, 2))
    return records


def _mark_rounds(odds: TimedOdds, stages: Records) -> None:
    """Fill in what the records of a timed duel's `stages` say of the rounds."""
    first_phases = odds.round_phases[:, 0]
    # There is no stage after the last round, so a duel that ends there keeps that round's number.
    stages["next_round"][odds.round_stages] = np.append(first_phases[1:], first_phases[-1])[:, None]
    stages["is_last"][odds.round_stages[-1]] = True


def _outcome_shifts(odds: Odds) -> Ints:
    """One duel's part of `Tables.outcome_shifts`."""
    if isinstance(odds, BlowOdds) and odds.table_shift is not None:
        return np.concatenate(odds.table_shift) * odds.choices**2
    return np.zeros(sum(odds.life) + 2, dtype=np.int64)


def _add_outcomes(odds: BlowOdds, distributions: Distributions, first_outcome: int) -> Ints:
    """Add the distributions of one duel's outcomes, and give [stage] the first of them."""
    table, choice_a, choice_b, outcome = odds.transitions.T
    pairs = odds.choices**2
    first = distributions.add(
        count=odds.tables * pairs,
        owners=table * pairs + choice_a * odds.choices + choice_b,
        values=first_outcome + outcome,
        weights=odds.transition_chance,
    )
    return first + odds.table * pairs


def _outcome_records(odds: BlowOdds, distributions: Distributions, first_phase: int) -> Records:
    """One duel's outcomes. The distributions of their damage are added to `distributions`."""
    records = np.zeros(len(odds.blows), _OUTCOME)
    records["next_stage"] = first_phase + odds.next_phase
    for side, seat in ((A, "a"), (B, "b")):
        # There is a distribution for each number of blows, from none up.
        no_blows = distributions.add_table(odds.damage[side])
        in_first, in_both = odds.blows[:, side].T
        records[f"first_{seat}"] = no_blows + in_first
        records[f"second_{seat}"] = no_blows + in_both - in_first

        only_in_second = (in_first == 0) & (in_both > 0)
        records[f"struck_{seat}"] = odds.struck[:, side]
        records[f"struck_early_{seat}"] = odds.struck[:, side] & ~only_in_second
    return records


def _add_edges(
    odds: GraphOdds, distributions: Distributions, first_landing: int, first_phase: int
) -> tuple[int, Records]:
    """Add the distributions of one duel's edges. Give the first layer's first, and the duel's landings."""
    endings = np.zeros(len(odds.ending_score), _LANDING)
    endings["next"] = NOTHING_NEXT
    endings["life_a"], endings["life_b"] = odds.ending_life.T
    endings["reward"] = 2 * odds.ending_score - 1
    places = np.zeros(odds.places, _LANDING)
    life_a, life_b, phase = np.indices((*odds.life, odds.phases)).reshape(3, -1)
    places["life_a"], places["life_b"], places["next"] = life_a + 1, life_b + 1, first_phase + phase

    # The layers are taken from the last, so that each one's landings are known by then.
    parts, first_edges = [endings, places], NOTHING_NEXT
    for layer in reversed(odds.layers):
        first_open = sum(map(len, parts[:-1]))
        landing = first_landing + np.where(layer.target < 0, ~layer.target, first_open + layer.target)
        pairs = layer.moves**2
        # One draw must give both where an edge leads and who is hit.
        edges = landing * HIT_CASES + layer.struck
        first_edges = distributions.add(layer.nodes * pairs, layer.source, edges, layer.chance)
        parts.append(np.zeros(layer.nodes, _LANDING))
        parts[-1]["next"] = first_edges + np.arange(layer.nodes) * pairs
    return first_edges, np.concatenate(parts[:-1])


def _pairs_of_moves(duel: Duel) -> Records:
    by_exchange = zip(duel.exchange_move_numbers.T, duel.exchange_moves, strict=True)
    return np.array([move[:, None] * len(names) + move for move, names in by_exchange], dtype=np.int32)
