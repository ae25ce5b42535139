"""What a game master plays when the dice give a move that is not allowed.

Each slot has its own roll, so the moves rolled may not go together, or may be barred. The card's rule is to
settle the slots in order, and to replace such a move by the next in its slot that is allowed, going round
from the last to the first. Unlike rolling again, this always ends at once.
"""

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Bools, Floats, Ints
from ...rules.position import B


class Replacement:
    """The card's rule in one duel. A **hand** is a set of choices that are legal for the noble in some stage.

    Attributes:
        rolled: [combination, slot] Every combination of moves that the dice could give.
        hand_of: [stage] The number of the noble's hand.
        choices: [hand, combination] The choice that is played.
        played: [hand, combination, slot] The moves of that choice.
    """

    def __init__(self, duel: Duel) -> None:
        self._duel = duel
        self._sizes = [len(slot.moves) for slot in duel.slots]
        hands, hand_of = np.unique(duel.odds.legal[B], axis=0, return_inverse=True)
        self.rolled: Ints = np.array(list(np.ndindex(*self._sizes)))
        self.hand_of: Ints = hand_of.ravel()
        self.choices: Ints = np.array(
            [[self._settle(hand, moves) for moves in self.rolled] for hand in hands]
        )
        self.played: Ints = duel.choice_moves[self.choices]

    def _settle(self, hand: Bools, rolled: Ints) -> int:
        """The number of the choice that the rule makes of the moves rolled."""
        candidates = np.flatnonzero(hand)
        for slot, move in enumerate(rolled):
            steps_on = (self._duel.choice_moves[candidates, slot] - move) % self._sizes[slot]
            candidates = candidates[steps_on == steps_on.min()]
        return int(candidates[0])

    def choice_chances(self, rolls: Floats) -> Floats:
        """[memory, stage, branch, choice] What is played from `rolls[memory, stage, branch, slot, move]`."""
        slots = np.arange(len(self._sizes))
        combinations = rolls[..., slots, self.rolled].prod(axis=-1)
        one_choice = np.eye(len(self._duel.choices))
        chances = np.zeros((*rolls.shape[:3], len(one_choice)))
        for hand, choices in enumerate(self.choices):
            stages = self.hand_of == hand
            chances[:, stages] = combinations[:, stages] @ one_choice[choices]
        return chances

    def transitions(self, slot: int, earlier: Floats, stage_weights: Floats) -> Floats:
        """[move rolled, move played] The chance that a roll for one slot ends as each of its moves.

        Args:
            slot: The number of the slot.
            earlier: [slot, move] The chances of the rolls for the slots before it.
            stage_weights: [stage] How often the roll is made in each stage. They must not all be 0.
        """
        before = np.arange(slot)
        hand_weights = np.bincount(self.hand_of, stage_weights, len(self.choices))
        weights = np.outer(hand_weights, earlier[before, self.rolled[:, before]].prod(axis=1))
        counts = np.zeros((self._sizes[slot], self._sizes[slot]))
        np.add.at(counts, (self.rolled[:, slot], self.played[..., slot]), weights)
        return counts / counts.sum(axis=1, keepdims=True)

    def is_needed(self, slot: int, moves: Ints, stages: Bools) -> bool:
        """Whether a roll of one of these `moves` for a slot can ever be replaced in one of these `stages`."""
        rolled = self.rolled[:, slot]
        played = self.played[np.unique(self.hand_of[stages]), :, slot]
        return bool(((played != rolled) & np.isin(rolled, moves)).any())
