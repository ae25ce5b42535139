"""A game's moves as a study counts them, whatever slots its choices have."""

from typing import NamedTuple

import numpy as np

from ...rules.duel import Duel
from ...rules.odds import Floats, Ints


class MoveGroup(NamedTuple):
    """Moves that compete for the same slots. Their shares of play add up to 1.

    The two moves of a script are drawn from one group, but an aim and a seat are drawn from two.

    Attributes:
        slots: The numbers of those slots.
        moves: The names of the moves.
    """

    slots: tuple[int, ...]
    moves: tuple[str, ...]


def move_groups(duel: Duel) -> list[MoveGroup]:
    """The duel's groups, in the order of their slots. Slots that have any move in common are one group."""
    groups: list[MoveGroup] = []
    for number, slot in enumerate(duel.slots):
        joined = [group for group in groups if not set(group.moves).isdisjoint(slot.names)]
        slots = sorted([number, *(place for group in joined for place in group.slots)])
        moves = dict.fromkeys(name for place in slots for name in duel.slots[place].names)
        groups = [group for group in groups if group not in joined]
        groups.append(MoveGroup(tuple(slots), tuple(moves)))
    return sorted(groups)


def moves_of(duel: Duel) -> tuple[str, ...]:
    """The name of every move, once each, group by group."""
    return tuple(move for group in move_groups(duel) for move in group.moves)


def moves_in_choices(duel: Duel) -> Ints:
    """[choice, slot] The place in `moves_of` of the move that fills each slot."""
    moves = moves_of(duel)
    places = [np.array([moves.index(name) for name in slot.names]) for slot in duel.slots]
    return np.column_stack([place[duel.choice_moves[:, slot]] for slot, place in enumerate(places)])


def by_move(duel: Duel, choices: Floats) -> Floats:
    """[..., move] Each move's share of its group's play, from the shares of the `choices`, [..., choice]."""
    filled = moves_in_choices(duel)
    weights = np.zeros((len(filled), len(moves_of(duel))))
    for group in move_groups(duel):
        for slot in group.slots:
            weights[np.arange(len(filled)), filled[:, slot]] += 1 / len(group.slots)
    return choices @ weights
