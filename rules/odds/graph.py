"""The general form of a duel's odds: a graph of every position, which assumes only that the game is finite.

A **place** is a pair of lives with a phase, which is where a round begins. A round is cut into **layers**,
one for each exchange. The **nodes** of the first layer are the states, and those of a later layer are the
positions between two exchanges. From a node, each pair of moves has **edges** to the nodes of the next layer,
or after the last exchange to places. Any edge may lead to an **ending** instead.

States are numbered by A's life, then B's life, then stage, and places by A's life, B's life and phase.
"""

from dataclasses import dataclass
from typing import NamedTuple

from . import Floats, Ints, Odds

# The bits of `Layer.struck`.
A_IS_HIT, B_IS_HIT = 1, 2
# How many values `Layer.struck` can have.
HIT_CASES = 4


class Layer(NamedTuple):
    """One exchange of a round, from every position in which it can begin.

    Attributes:
        move_of: [choice] The number of the move that a choice brings to this exchange.
        nodes: How many positions it can begin in.
        source: [edge] `(node * moves + A's move) * moves + B's move`.
        target: [edge] The next node or place. Below 0, it is the ending with the number `~target`.
        chance: [edge] Its chance, given the node and the moves.
        struck: [edge] The sum of A_IS_HIT and B_IS_HIT, for those sides that it counts as a hit on.
    """

    move_of: Ints
    nodes: int
    source: Ints
    target: Ints
    chance: Floats
    struck: Ints

    @property
    def moves(self) -> int:
        """How many moves a side can bring to this exchange."""
        return int(self.move_of.max()) + 1


@dataclass(frozen=True, eq=False)
class GraphOdds(Odds):
    """The odds of every round of any finite duel.

    Attributes:
        layers: One for each exchange.
        ending_score: [ending] A's score, from 0 to 1.
        ending_life: [ending, side] The life that a side is left with.
    """

    layers: tuple[Layer, ...]
    ending_score: Floats
    ending_life: Ints

    @property
    def places(self) -> int:
        """How many places there are."""
        return self.life[0] * self.life[1] * self.phases
