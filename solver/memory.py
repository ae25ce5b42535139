"""A duel in which a finite memory is part of the position, so that agents with habits are graded exactly."""

from dataclasses import replace

import numpy as np

from ..rules.odds import Ints, Odds
from ..rules.position import A, B

MAX_MEMORIES = 64


def mirrored(next_memory: Ints) -> Ints:
    """A table [memory, my choice, their choice, dealt, taken], as the other side sees it."""
    return next_memory.transpose(0, 2, 1, 4, 3)


def joint_memory(of_a: Ints, of_b: Ints) -> tuple[Ints, Ints] | None:
    """Both sides' memories as one: its table as A sees it, and each state's two parts.

    Only the pairs that can arise are kept. Gives None if they are too many.
    """
    pairs, tables = [0], []
    for pair in pairs:  # it grows as new pairs turn up
        tables.append(of_a[pair // len(of_b)] * len(of_b) + mirrored(of_b)[pair % len(of_b)])
        pairs += np.setdiff1d(tables[-1], pairs).tolist()
        if len(pairs) > MAX_MEMORIES:
            return None
    number = np.zeros(len(of_a) * len(of_b), dtype=np.int64)
    number[pairs] = np.arange(len(pairs))
    return number[np.array(tables)], np.column_stack(np.divmod(pairs, len(of_b)))


def with_memory(odds: Odds, next_memory: Ints) -> Odds:
    """Each phase and stage once for each memory, which is the slower number. The table is as A sees it."""
    memories = len(next_memory)
    if memories == 1:
        return odds
    # Memories that change alike, as when only the last round counts, share their tables.
    seen: dict[bytes, int] = {}
    kind = np.array([seen.setdefault(changes.tobytes(), len(seen)) for changes in next_memory])
    kinds = next_memory[np.unique(kind, return_index=True)[1]]
    tables = int(odds.table.max()) + 1
    table, a, b, outcome = odds.transitions.T
    dealt, taken = (odds.struck[outcome, side].astype(int) for side in (B, A))
    after = kinds[:, a, b, dealt, taken]
    columns = np.arange(len(kinds))[:, None] * tables + table, a, b, outcome * memories + after
    each = np.arange(memories)[:, None]
    return replace(
        odds,
        phase=(each * odds.phases + odds.phase).ravel(),
        chance=np.tile(odds.chance, memories),
        guesser=np.tile(odds.guesser, memories),
        legal=np.tile(odds.legal, (1, memories, 1)),
        table=(kind.reshape(-1, 1) * tables + odds.table).ravel(),
        transitions=np.stack(np.broadcast_arrays(*columns), axis=2).reshape(-1, 4),
        transition_chance=np.tile(odds.transition_chance, len(kinds)),
        blows=odds.blows.repeat(memories, axis=0),
        struck=odds.struck.repeat(memories, axis=0),
        next_phase=(each * odds.phases + odds.next_phase).T.ravel(),
    )
