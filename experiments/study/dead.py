"""Which moves an equilibrium could play, whichever equilibrium it is. The others are **dead**."""

from typing import NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Bools, Floats
from ...rules.position import A, B
from ...solver.method import Payoffs
from ...solver.solution import equilibrium_of
from .best_replies import BestReplies, best_replies
from .moves import moves_in_choices, moves_of

# Payoffs that differ by less than this differ only by rounding.
_ROUNDING = 1e-12


class Alive(NamedTuple):
    """What is not ruled out in some position. If nothing is ever at stake, that is everything.

    Attributes:
        choices: [side, choice]
        first: [side, opening] The moves that those choices open with.
        played: [side, move] Their moves that can come to be played, in the order of `moves_of`.
    """

    choices: Bools
    first: Bools
    played: Bools


def find_alive(duel: Duel) -> Alive:
    """The choices and moves that are not ruled out, for each side of a duel."""
    equilibrium = equilibrium_of(duel)
    probe = equilibrium.method.payoffs(_arbitrary_values(equilibrium.values.shape))
    filled = moves_in_choices(duel)
    choices = np.zeros((2, len(duel.choices)), dtype=bool)
    played = np.zeros((2, len(moves_of(duel))), dtype=bool)

    for replies in best_replies(duel):
        for side in (A, B):
            chosen = replies.best[side].any(axis=0)
            choices[side] |= chosen
            for number, slot in enumerate(duel.slots):
                moves = filled[:, number]
                if played[side, moves[chosen]].all():
                    continue
                is_sure = slot.exchange == duel.slots[0].exchange
                counting = chosen if is_sure else _where_slot_matters(duel, probe, replies, side, number)
                played[side, moves[counting]] = True

    if not choices.any():
        choices[:] = played[:] = True
    opens_with = duel.choice_moves[:, 0, None] == np.arange(len(duel.openings))
    return Alive(choices, choices @ opens_with, played)


def _arbitrary_values(shape: tuple[int, ...]) -> Floats:
    """A value grid in which all states differ. Under it, equal payoffs mean that the same things happen."""
    values = np.random.default_rng(0).random(shape)
    values[0] = values[:, :, 0] = 0
    return values


def _where_slot_matters(duel: Duel, probe: Payoffs, replies: BestReplies, side: int, slot: int) -> Bools:
    """[choice] A side's best replies in which a later slot can make a difference, against some best reply.

    Where the duel must end before that slot, all its moves tie, but none of them is ever played.
    """
    matrices = probe.matrices(replies.life_a, replies.stage, replies.cells)
    if side == B:
        matrices = matrices.transpose(0, 2, 1)
    mine, theirs = replies.best[side], replies.best[1 - side]
    other_slots = np.delete(duel.choice_moves, slot, axis=1)
    legal = duel.odds.legal[side, replies.stage]

    matters = np.zeros(len(duel.choices), dtype=bool)
    unchecked = mine.any(axis=0)
    while unchecked.any():
        # These choices differ in this slot alone.
        alike = legal & (other_slots == other_slots[unchecked.argmax()]).all(axis=1)
        unchecked &= ~alike
        differ = (np.ptp(matrices[:, alike], axis=1) > _ROUNDING) & theirs
        is_forced = alike.sum() == 1
        matters |= alike & mine[differ.any(axis=1) | is_forced].any(axis=0)
    return matters
