"""A duel in which a finite memory is part of the position, so that agents with habits are graded exactly.

A memory is a number, which is 0 when a duel starts. Its **rule** is an array `next_memory[memory, my choice,
their choice, whether I dealt a hit, whether I took one]`, which gives the memory after each round.
"""

from dataclasses import replace

import numpy as np

from ..rules.odds import Ints, Odds, repeated
from ..rules.odds.blows import BlowOdds
from ..rules.odds.timed import TimedOdds
from ..rules.position import A, B

MAX_MEMORIES = 64


def mirrored(next_memory: Ints) -> Ints:
    """The same rule as `next_memory`, with its axes as the other side sees a round."""
    return next_memory.transpose(0, 2, 1, 4, 3)


def joint_memory(of_a: Ints, of_b: Ints) -> tuple[Ints, Ints] | None:
    """Both sides' memories as one, from each side's rule. Only the pairs that can arise are kept.

    Returns:
        The joint rule as A sees it, and [joint memory, side] each side's own memory. If there would be more
        than MAX_MEMORIES, None.
    """
    count_b = len(of_b)
    # A pair is numbered `A's memory * count_b + B's`. The list grows as new pairs turn up.
    pairs, next_pairs = [0], []
    for pair in pairs:
        memory_a, memory_b = divmod(pair, count_b)
        next_pairs.append(of_a[memory_a] * count_b + mirrored(of_b)[memory_b])
        pairs += np.setdiff1d(next_pairs[-1], pairs).tolist()
        if len(pairs) > MAX_MEMORIES:
            return None
    joint_number = np.zeros(len(of_a) * count_b, dtype=np.int64)
    joint_number[pairs] = np.arange(len(pairs))
    return joint_number[np.array(next_pairs)], np.column_stack(np.divmod(pairs, count_b))


def numbered_with_memory(odds: Odds, memories: int) -> Odds:
    """The states of `odds` with so many memories in them.

    Phase p with memory m becomes the phase `m * phases + p`, and stages are numbered in the same way.
    """
    return repeated(odds, memories)


def with_memory(odds: BlowOdds, next_memory: Ints) -> BlowOdds:
    """The `odds` with a memory in them, whose rule as A sees it is `next_memory`.

    Outcome o that leaves the memory m becomes the outcome `o * memories + m`.
    """
    memories = len(next_memory)
    if memories == 1:
        return odds
    # Memories that change alike, as when only the last round counts, are of one kind and share their tables.
    kind_numbers: dict[bytes, int] = {}
    kind = np.array([kind_numbers.setdefault(rule.tobytes(), len(kind_numbers)) for rule in next_memory])
    rule_of_kind = next_memory[np.unique(kind, return_index=True)[1]]
    kinds, tables = len(rule_of_kind), odds.tables

    # Each transition comes once for each kind, so the new columns are [kind, transition].
    table, choice_a, choice_b, outcome = odds.transitions.T
    dealt, taken = (odds.struck[outcome, side].astype(int) for side in (B, A))
    new_table = np.arange(kinds)[:, None] * tables + table
    new_outcome = outcome * memories + rule_of_kind[:, choice_a, choice_b, dealt, taken]
    transitions = np.stack(np.broadcast_arrays(new_table, choice_a, choice_b, new_outcome), axis=2)

    first_phase = np.arange(memories)[:, None] * odds.phases
    return replace(
        odds,
        **vars(numbered_with_memory(odds, memories)),
        table=(kind[:, None] * tables + odds.table).ravel(),
        transitions=transitions.reshape(-1, 4),
        transition_chance=np.tile(odds.transition_chance, kinds),
        blows=odds.blows.repeat(memories, axis=0),
        struck=odds.struck.repeat(memories, axis=0),
        next_phase=(first_phase + odds.next_phase).T.ravel(),
    )


def timed_with_memory(odds: TimedOdds, next_memory: Ints) -> TimedOdds:
    """`with_memory`, for a duel with a limit on its rounds."""
    memories = range(len(next_memory))
    return replace(
        odds,
        **vars(numbered_with_memory(odds, len(memories))),
        each_round=with_memory(odds.each_round, next_memory),
        round_phases=np.hstack([memory * odds.phases + odds.round_phases for memory in memories]),
        round_stages=np.hstack([memory * odds.stages + odds.round_stages for memory in memories]),
    )
