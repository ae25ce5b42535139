"""A whole duel's equilibrium with its proof, in the solver's own numbering."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from ..rules.errors import InputError
from ..rules.odds import Floats, Odds
from ..rules.position import A, B
from .compiled import usable_cores
from .induction import Induction
from .mixes import Mixes
from .model import Blows, Model, lay_out
from .reply import Reply

Progress = Callable[[int, int], None]
"""Is told how many rows of cells are done, and how many there are."""

_WORTH_A_THREAD = 20_000  # states
_GIB = 2**30


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """Each grid is [life of A, phase, life of B], and holds A's score."""

    model: Model
    blows: Blows
    rows: list[tuple[Mixes, Mixes]]
    """Both sides' mixes, by A's life less 1."""
    values: Floats
    lowest: Floats
    """When B replies best to A's strategy."""
    highest: Floats
    """When A replies best to B's strategy."""
    hard_cells: Counter[str]


def check_memory(odds: Odds) -> None:
    """Refuse a duel that would not fit, before any of it is solved."""
    entries = min(odds.choices, 6)  # a generous mean for a side in a state
    needed = odds.states * 2 * (4 + 10 * entries) + odds.life[A] * odds.life[B] * odds.phases * 4 * 8
    free = psutil.virtual_memory().available
    if needed > 0.8 * free:
        raise InputError(
            f"this duel has {odds.states:,} states and needs about {needed / _GIB:,.1f} GiB of memory, but "
            f"{free / _GIB:,.1f} GiB is free. Use fewer hit points, fewer dice or cards=reusable."
        )


def find_equilibrium(odds: Odds, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
    """With two cores, the proof of each row runs beside the solving of the next. The result is the same."""
    check_memory(odds)
    model, blows = lay_out(odds)
    induction = Induction(odds, model, blows)
    replies = Reply(odds, model, blows, A), Reply(odds, model, blows, B)
    rows: list[tuple[Mixes, Mixes]] = []

    def prove(life_a: int) -> None:
        for side, reply in enumerate(replies):
            reply.advance(life_a, rows[life_a - 1][1 - side])

    threaded = (cores or usable_cores()) > 1 and odds.states > _WORTH_A_THREAD
    proofs: list[Future[None]] = []
    with ThreadPoolExecutor(1) as prover:
        for life_a in range(1, odds.life[A] + 1):
            rows.append(induction.advance(life_a))
            if threaded:
                proofs.append(prover.submit(prove, life_a))
                if len(proofs) > 8:  # a short queue keeps progress true and Ctrl-C prompt
                    proofs.pop(0).result()
            else:
                prove(life_a)
            if progress:
                progress(life_a, odds.life[A])
        for proof in proofs:
            proof.result()
    return Equilibrium(
        model, blows, rows, induction.values, replies[B].values, replies[A].values, induction.hard_cells
    )
