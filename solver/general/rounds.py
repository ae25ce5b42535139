"""A round as a linear map: backwards from values to the stage games, and forwards from mixes to places.

**Mathematics.** Let T[k][i, j] be the matrix of chances from the nodes of layer k to the next, when the moves
i and j meet. If the choices a and b are scripts of three moves, their payoffs in every state are

    T[0][a0, b0]  T[1][a1, b1]  T[2][a2, b2]  v.

Working from the right, each product is shared by all the pairs of scripts that end alike. The products of the
matrices themselves are never needed for this, and would be far larger.

**Layout.** A layer is one sparse matrix, with a row for each node and pair of moves. So one product applies
every pair, and a reshape moves the pairs from its rows to its columns. An ending is a node of each later
layer, which stays where it is. The pairs of moves after the first are together a **tail**.

**Memory.** A finite memory is part of the place, and the next one depends on both choices and on who was hit.
A **sequel** is the next memory for each case of who was hit. Where that matters, each node comes four times,
once for each case so far. An **opening** is a first pair of moves with a sequel that can follow it. Without a
memory there is one sequel, and one case.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ...rules.odds import Bools, Floats, Ints, sums_at
from ...rules.odds.graph import HIT_CASES, GraphOdds
from ...rules.position import A, B
from ..memory import numbered_with_memory

# A `csr_array`. SciPy does not say what types its methods give.
Sparse = Any

# States are taken so many payoffs at a time, which then stay in the processor's cache.
_BATCH_PAYOFFS = 2**18


class Rounds:
    """Every round of one duel.

    Args:
        graph: The duel's odds.
        next_memory: The rule of a finite memory, as `Method.with_memory` takes it. By default there is none.

    Attributes:
        odds: The stages, with the memory in them. States and places are numbered by these.
        places: How many there are.
        place: [state] Its place.
        chance: [state] Its chance, given its place.
        stage: [state] Its stage.
        ending_score: [ending] A's score.
    """

    def __init__(self, graph: GraphOdds, next_memory: Ints | None = None) -> None:
        if next_memory is None:
            next_memory = np.zeros((1, graph.choices, graph.choices, 2, 2), dtype=np.int64)
        self._graph, self._memories = graph, len(next_memory)
        self.odds = odds = numbered_with_memory(graph, self._memories)
        self.ending_score = graph.ending_score
        self.places = graph.places * self._memories
        cell, self.stage = np.divmod(np.arange(odds.states), odds.stages)
        self.place = cell * odds.phases + odds.phase[self.stage]
        self.chance = odds.chance[self.stage]

        sequels, sequel_of = _sequels(next_memory)
        self._sequels, self._cases = sequels.shape
        self._layers = [self._matrix(number) for number in range(len(graph.layers))]
        self._pairs = [layer.moves**2 for layer in graph.layers]
        self._tails = int(np.prod(self._pairs[1:]))
        self._arrival = self._arrivals(sequels)

        first_pair, tail = self._pairs_of_choices()
        openings, opening_of = np.unique(first_pair * self._sequels + sequel_of, return_inverse=True)
        self._opening_pair, self._opening_sequel = np.divmod(openings, self._sequels)
        # [memory, A's choice, B's choice] The place of a payoff in a state's table of [opening, tail].
        self._in_table = opening_of.reshape(sequel_of.shape) * self._tails + tail
        # Memories that change alike, as when only the last round counts, share their stage games.
        alike: dict[bytes, list[int]] = {}
        for memory, in_table in enumerate(self._in_table):
            alike.setdefault(in_table.tobytes(), []).append(memory)
        self._kinds = [np.array(memories) for memories in alike.values()]

        size = max(_BATCH_PAYOFFS // max(len(openings) * self._tails, graph.choices**2), 1)
        batches = (
            np.arange(start, min(start + size, graph.states)) for start in range(0, graph.states, size)
        )
        self._batches = [(batch, self._first_exchange(batch)) for batch in batches]

    @property
    def is_one_exchange(self) -> bool:
        """Whether a round has a single exchange."""
        return len(self._layers) == 1

    def mean_by_place(self, of_state: Floats) -> Floats:
        """[place] The mean of something over the states of each place."""
        return sums_at(self.place, self.chance * of_state, self.places)

    # Backwards.

    def worth_of_tails(self, values: Floats, endings: Floats | None = None) -> Floats:
        """[sequel and node of the second layer, tail] The mean of `values` after the rest of the round.

        An ending is worth its score, unless `endings` gives another worth.
        """
        at_the_end = np.append(values, self.ending_score if endings is None else endings)
        by_sequel = np.empty((self._sequels, self._layers[0].shape[1], self._tails))
        for sequel, arrivals in enumerate(self._arrival.T):
            worth = at_the_end[arrivals, None]
            for layer, pairs in zip(self._layers[:0:-1], self._pairs[:0:-1], strict=True):
                worth = (layer @ worth).reshape(layer.shape[0] // pairs, -1)
            by_sequel[sequel] = worth
        return by_sequel.reshape(-1, self._tails)

    def stage_games(self, worth_of_tails: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Every stage game, a batch at a time.

        Yields:
            Some states as [game, memory], where the states of a row have the same game, and the games'
            payoffs as [game, A's choice, B's choice].
        """
        for batch, first_exchange in self._batches:
            table = (first_exchange @ worth_of_tails).reshape(len(batch), -1)
            for memories in self._kinds:
                yield self._with_memories(batch, memories), table.take(self._in_table[memories[0]], axis=1)

    def games_of(self, states: Ints, worth_of_tails: Floats) -> Floats:
        """[state, A's choice, B's choice] The payoffs of some states, all of which have the same memory."""
        plain, memory = self._split(states)
        table = (self._first_exchange(plain) @ worth_of_tails).reshape(len(states), -1)
        return table.take(self._in_table[memory[0]], axis=1)

    def highest_after(self, values: Floats, endings: Floats) -> Floats:
        """[state] The highest of `values` and `endings` that a round can lead to."""
        highest = np.append(values, endings)[self._arrival].max(axis=1)
        for layer, pairs in zip(self._layers[::-1], self._pairs[::-1], strict=True):
            highest = np.maximum.reduceat(highest[layer.indices], layer.indptr[:-1:pairs])
        return highest[self._split(np.arange(self.odds.states))[0]]

    def leads_to(self, places: Bools) -> Bools:
        """[state] Whether any choices and dice can lead from it to one of some `places` in a round."""
        return self.highest_after(places.astype(np.float64), np.zeros_like(self.ending_score)) > 0

    @cached_property
    def may_be_endless(self) -> Bools:
        """[place] Whether any choices and dice at all can keep the duel going for ever from there."""
        going_on = np.ones(self.places, dtype=bool)
        while True:
            for_longer = self.mean_by_place(self.leads_to(going_on).astype(np.float64)) > 0
            if (for_longer == going_on).all():
                return going_on
            going_on = for_longer

    # Forwards.

    def carry(self, left: Floats, right: Floats) -> Floats:
        """Play one round in every state at once. This is the transpose of `stage_games`.

        The weight of a state with two choices is the sum, over the middle axis, of `left[state, :, A's
        choice] * right[state, :, B's choice]`.

        Returns:
            The weight that arrives at each place, and then at each ending.
        """
        weight = np.zeros((self._sequels * self._layers[0].shape[1], self._tails))
        for batch, first_exchange in self._batches:
            table = np.zeros((len(batch), len(self._opening_pair) * self._tails))
            for memories in self._kinds:
                states = self._with_memories(batch, memories)
                of_a, of_b = (each[states].reshape(len(batch), -1, each.shape[2]) for each in (left, right))
                table[:, self._in_table[memories[0]]] += of_a.swapaxes(1, 2) @ of_b
            # Few nodes follow one batch, so only their weights are touched.
            nodes, columns = np.unique(first_exchange.indices, return_inverse=True)
            weight[nodes] += _in_columns(first_exchange, columns, len(nodes)).T @ table.reshape(
                -1, self._tails
            )

        arrived = np.zeros(self.places + len(self.ending_score))
        for arrivals, on_the_way in zip(self._arrival.T, np.split(weight, self._sequels), strict=True):
            for layer in self._layers[1:]:
                on_the_way = layer.T @ on_the_way.reshape(layer.shape[0], -1)
            arrived += sums_at(arrivals, on_the_way.ravel(), len(arrived))
        return arrived

    def transitions(self, state: Ints, choice_a: Ints, choice_b: Ints, chance: Floats) -> Sparse:
        """[place, place or ending] The chances of one round, from a list of the choices that meet.

        The list gives, for each state, the `chance` that A's choice meets B's there. Here the layers are
        multiplied out, which is quick if few choices are used.
        """
        plain, memory = self._split(state)
        opening, tail = np.divmod(self._in_table[memory, choice_a, choice_b], self._tails)
        # `reached` has the chance of each node, for each group of paths. The paths of a group left the same
        # place, and have the same sequel and the same moves to come.
        group = self.place[state] * self._sequels + self._opening_sequel[opening]
        moves_to_come, length = self._opening_pair[opening] * self._tails + tail, self._pairs[0] * self._tails
        starts = chance * self.chance[state], plain, np.arange(len(state) + 1)
        reached: Sparse = csr_array(starts, shape=(len(state), self._graph.states))
        for layer, pairs in zip(self._layers, self._pairs, strict=True):
            length //= pairs
            pair, moves_to_come = np.divmod(moves_to_come, length)
            rows_of_layer = reached.indices.astype(np.int64) * pairs + _by_entry(reached, pair)
            keys, merged = np.unique(group * length + moves_to_come, return_inverse=True)
            group, moves_to_come = np.divmod(keys, length)
            reached = _summed(_in_columns(reached, rows_of_layer, layer.shape[0]), merged, len(keys)) @ layer
        place, sequel = np.divmod(group, self._sequels)
        arrivals = self._arrival[reached.indices, _by_entry(reached, sequel)]
        return _summed(
            _in_columns(reached, arrivals, self.places + len(self.ending_score)), place, self.places
        )

    # The layout.

    def _matrix(self, number: int) -> Sparse:
        """[case, node and pair of moves; case and next node] The chances of one layer."""
        layers, endings = self._graph.layers, len(self.ending_score)
        layer, pairs = layers[number], layers[number].moves ** 2
        open_after = layers[number + 1].nodes if number + 1 < len(layers) else self._graph.places
        target = np.where(layer.target < 0, open_after + ~layer.target, layer.target)
        source, chance, struck, nodes = layer.source, layer.chance, layer.struck, layer.nodes
        if number > 0:
            staying = np.arange(endings * pairs)
            source = np.append(source, nodes * pairs + staying)
            target = np.append(target, open_after + staying // pairs)
            chance = np.append(chance, np.ones(len(staying)))
            struck = np.append(struck, np.zeros_like(staying))
            nodes += endings

        width = open_after + endings
        by_case = [
            csr_array(
                (chance, (source, (case | struck) % self._cases * width + target)),
                shape=(nodes * pairs, self._cases * width),
            )
            # Nobody has been hit yet when a round begins.
            for case in range(self._cases if number > 0 else 1)
        ]
        return csr_array(vstack(by_case, format="csr"))

    def _arrivals(self, sequels: Ints) -> Ints:
        """[case and last node, sequel] The place, with its memory, or the ending that a round comes to."""
        phases = self._graph.phases
        cell, phase = np.divmod(np.arange(self._graph.places)[:, None], phases)
        endings = self.places + np.arange(len(self.ending_score))[:, None].repeat(len(sequels), axis=1)
        places = ((cell * self._memories + memory) * phases + phase for memory in sequels.T)
        return np.vstack([part for in_case in places for part in (in_case, endings)])

    def _pairs_of_choices(self) -> tuple[Ints, Ints]:
        """[A's choice, B's choice] The first pair of moves, and the tail."""
        pairs = [layer.move_of[:, None] * layer.moves + layer.move_of for layer in self._graph.layers]
        return np.divmod(np.ravel_multi_index(pairs, self._pairs), self._tails)

    def _first_exchange(self, plain_states: Ints) -> Sparse:
        """[state and opening, sequel and node of the second layer] The first layer, from some states."""
        rows = self._layers[0][(plain_states[:, None] * self._pairs[0] + self._opening_pair).ravel()]
        width = rows.shape[1]
        sequel = _by_entry(rows, np.tile(self._opening_sequel, len(plain_states)))
        return _in_columns(rows, sequel * width + rows.indices, self._sequels * width)

    def _split(self, states: Ints) -> tuple[Ints, Ints]:
        """Each state as it is numbered without the memory, and its memory."""
        stages = self._graph.stages
        cell, memory, stage = np.unravel_index(states, (self._cells, self._memories, stages))
        return cell * stages + stage, memory

    def _with_memories(self, plain_states: Ints, memories: Ints) -> Ints:
        """[plain state, memory] The inverse of `_split`."""
        cell, stage = np.divmod(plain_states[:, None], self._graph.stages)
        return (cell * self._memories + memories) * self._graph.stages + stage

    @property
    def _cells(self) -> int:
        return self.odds.life[A] * self.odds.life[B]


def _sequels(next_memory: Ints) -> tuple[Ints, Ints]:
    """The sequels as [sequel, case], and [memory, A's choice, B's choice] the number of each one."""
    # The last two axes, whether B was hit and whether A was, are numbered as `Layer.struck` is.
    by_case = next_memory.reshape(-1, HIT_CASES)
    if (by_case == by_case[:, :1]).all():
        by_case = by_case[:, :1]
    codes = np.ravel_multi_index(tuple(by_case.T), (len(next_memory),) * by_case.shape[1])
    _, examples, sequel_of = np.unique(codes, return_index=True, return_inverse=True)
    return by_case[examples], sequel_of.reshape(next_memory.shape[:3])


def _by_entry(matrix: Sparse, of_row: Ints) -> Ints:
    """For each entry of a sparse matrix, the number that `of_row` has for its row."""
    return of_row.repeat(np.diff(matrix.indptr))


def _in_columns(matrix: Sparse, columns: Ints, width: int) -> Sparse:
    """A sparse matrix with each of its entries moved to one of `columns`, of which there are `width`."""
    return csr_array((matrix.data, columns, matrix.indptr), shape=(len(matrix.indptr) - 1, width))


def _summed(matrix: Sparse, target: Ints, height: int) -> Sparse:
    """A sparse matrix with `height` rows, to which each row of `matrix` is added at its `target`."""
    rows = np.arange(len(target))
    return csr_array((np.ones(len(rows)), (target, rows)), shape=(height, len(rows))) @ matrix
