"""The general method behind the solver's common face, with strategies in rows and values in grids."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...rules.odds import Bools, Floats, Ints
from ...rules.odds.graph import GraphOdds
from ...rules.position import A, B
from ..branches import branch_count
from ..equilibrium import Equilibrium
from ..flow import Flow
from ..memory import numbered_with_memory
from ..method import ALL, Method, Payoffs, Response, Some
from ..mixes import Mixes, Strategy
from ..progress import Progress
from ..room import check_room
from .iteration import solve_rounds
from .meeting import flow_of, meet
from .reply import Reply
from .rounds import Rounds

# So many strategies, or arrays of their size, are held at once at the most.
_STRATEGIES_HELD = 10


class GeneralMethod(Method):
    """The general method, for the odds `graph`, and perhaps a memory with the rule `next_memory`."""

    def __init__(self, graph: GraphOdds, next_memory: Ints | None = None) -> None:
        super().__init__(graph if next_memory is None else numbered_with_memory(graph, len(next_memory)))
        self._graph, self._next_memory = graph, next_memory
        # The dial asks for replies to strategies that are much alike, so each starts from the last one's
        # values.
        self._last_values: dict[int, Floats] = {}

    @cached_property
    def rounds(self) -> Rounds:
        """The duel as a linear map. All work starts here, so this is where memory is checked."""
        odds = self.odds
        needed = _STRATEGIES_HELD * odds.states * branch_count(odds.moves) * odds.choices * 8
        check_room(odds.states, needed, "Make it smaller, or use an agent with less memory.")
        return Rounds(self._graph, self._next_memory)

    def equilibrium(self, progress: Progress | None = None, cores: int | None = None) -> Equilibrium:
        a, b, values, trials = solve_rounds(self.rounds, progress)
        rows = list(zip(self._rows(a.strategy), self._rows(b.strategy), strict=True))
        values, lowest, highest = map(self._grid, (values, a.guarantee, b.guarantee))
        hard_cells = Counter({"Hoffman-Karp": self.rounds.places} if trials else {})
        return Equilibrium(self, rows, values, lowest, highest, hard_cells)

    def values(self) -> Floats:
        # Only the proof shows whether Newton's method has found the right values.
        return self.equilibrium().values

    def best_reply(self, side: int, theirs: Strategy, progress: Progress | None = None) -> Response:
        reply = Reply(self.rounds, side, self._strategy([theirs(life) for life in self._lives]))
        strategy, self._last_values[side] = reply.best(near=self._last_values.get(side))
        if progress:
            progress(1, 1)
        rows = self._rows(strategy)
        return Response(self._grid(self._last_values[side]), lambda life_a: rows[life_a - 1])

    def follow(
        self, rows: Callable[[int], tuple[Mixes, Mixes]], start: tuple[int, int, int] | None = None
    ) -> Flow:
        odds = self.odds
        life_a, phase, life_b = start or (odds.life[A], 0, odds.life[B])
        place = np.ravel_multi_index((life_a - 1, life_b - 1, phase), (*odds.life, odds.phases))
        of_a, of_b = zip(*map(rows, self._lives), strict=True)
        visits, endings, endless = meet(self.rounds, self._strategy(of_a), self._strategy(of_b), int(place))
        return flow_of(self.rounds, self._grid(visits), endings, endless)

    def payoffs(self, values: Floats) -> Payoffs:
        return _GeneralPayoffs(self.rounds, values[1:, :, 1:].transpose(0, 2, 1).ravel())

    def is_open(self, stage: int) -> bool:
        return bool(self._open_stages[stage])

    def with_memory(self, next_memory: Ints) -> Method:
        return self if len(next_memory) == 1 else GeneralMethod(self._graph, next_memory)

    @cached_property
    def _open_stages(self) -> Bools:
        # If every place has a value of its own, a stage is open where those after it are not all the same.
        rounds = self.rounds
        stakes = _stakes(rounds, np.arange(2, 2 + rounds.places, dtype=np.float64))
        return stakes.reshape(-1, self.odds.stages).max(axis=0) > 0

    @property
    def _lives(self) -> range:
        return range(1, self.odds.life[A] + 1)

    def _strategy(self, rows: Sequence[Mixes]) -> Floats:
        return Mixes.joined(rows).dense(self.odds)

    def _rows(self, strategy: Floats) -> list[Mixes]:
        return [Mixes.from_dense(row) for row in np.split(strategy, self.odds.life[A])]

    def _grid(self, by_place: Floats) -> Floats:
        grid = by_place.reshape(*self.odds.life, self.odds.phases).transpose(0, 2, 1)
        return np.pad(grid, ((1, 0), (0, 0), (1, 0)))


class _GeneralPayoffs(Payoffs):
    """The stage games of the duel in `rounds`, if `values[place]` hold after the round."""

    def __init__(self, rounds: Rounds, values: Floats) -> None:
        self._rounds, self._odds, self._values = rounds, rounds.odds, values
        self._worth_of_tails = rounds.worth_of_tails(values)
        self._last: tuple[tuple[int, int], Floats] | None = None

    def at(self, life_a: int, life_b: int, stage: int) -> Floats:
        return self._games(life_a, np.array([life_b - 1]), stage)[0]

    def matrices(
        self, life_a: int, stage: int, cells: Some = ALL, rows: Some = ALL, columns: Some = ALL
    ) -> Floats:
        # The games are held in a local name, so that threads may share the object.
        last = self._last
        if last is None or last[0] != (life_a, stage):
            last = self._last = (life_a, stage), self._games(life_a, np.arange(self._odds.life[B]), stage)
        return last[1][cells][:, rows][:, :, columns]

    def stakes(self, life_a: int, most_blows: int | None = None) -> Floats:
        return self._stakes[life_a - 1]

    @cached_property
    def _stakes(self) -> Floats:
        return _stakes(self._rounds, self._values).reshape(*self._odds.life, -1).max(axis=2)

    def _games(self, life_a: int, cells: Ints, stage: int) -> Floats:
        odds = self._odds
        states = ((life_a - 1) * odds.life[B] + cells) * odds.stages + stage
        is_legal = np.outer(*odds.legal[:, stage])
        return self._rounds.games_of(states, self._worth_of_tails) * is_legal


def _stakes(rounds: Rounds, values: Floats) -> Floats:
    """[state] The range of the scores that its round can lead to."""
    scores = rounds.ending_score
    return rounds.highest_after(values, scores) + rounds.highest_after(-values, -scores)
