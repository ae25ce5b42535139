"""A view as a vector of numbers from -1 to 1, from the chooser's own side, for networks.

In order, an observation shows my life, their life, the stage, the guess, both sheets, the rules, and then the
last rounds. The game's `Features` say what is seen of the stage, the sheets and the rules. It is put together
from tables, so that the environments' kernel and a network at play give the same numbers.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from ..rules.features import Named, mean_damage, mine_and_theirs, squashed
from ..rules.match import Reveal
from ..rules.odds import Ints
from ..rules.position import A, B
from ..rules.sheet import MAX_HP
from ..solver.branches import NO_GUESS, branch_count, guess_of, is_yes
from .view import View, Views

Singles = NDArray[np.float32]

# What is seen of each side's life. In a game without hit points these never change.
LIFE = ("life", "blows_left", "next_blow_fells")


class Observer:
    """Turns views of one duel into the observations that the environments give.

    A **moment** is a view's branch. In a game with the guess there is one more, the last, in which a side
    waits for the guesser.

    Args:
        duel: What is observed.
        wanted: Names of features. If any is among the game's `extras`, those are shown even in a duel that
            does not need them.

    Attributes:
        lives: For each side, [life, feature] what is seen of its life.
        moments: [stage, side, moment, feature] What is seen of the stage, the guess, the sheets and rules.
        choices: [choice, feature] How a past round shows a choice.
    """

    def __init__(self, duel: Duel, wanted: Collection[str] = ()) -> None:
        self.duel = duel
        self._has_extras = duel.features.needs_extras or not set(wanted).isdisjoint(
            duel.features.extras(0, A)
        )
        self.lives = [self._life_table(side) for side in (A, B)]

        constant = [self._sheets_and_rules(side) for side in (A, B)]
        table = []
        for stage in range(len(duel.stages)):
            for side in (A, B):
                of_stage = duel.features.of_stage(stage, side)
                rest = [*constant[side].values(), *self._extras(stage, side).values()]
                for of_guess in self._guess_by_moment(stage, side):
                    table.append([*of_stage.values(), *of_guess.values(), *rest])
        self._names = [*duel.features.of_stage(0, A), *self._guess_by_moment(0, A)[0], *constant[A]]
        self._names += self._extras(0, A)
        shape = len(duel.stages), 2, -1, len(self._names)
        self.moments: Singles = np.array(table, dtype=np.float32).reshape(shape)

        self.choices: Singles = np.hstack(
            [
                np.eye(len(slot.moves), dtype=np.float32)[moves]
                for slot, moves in zip(duel.slots, duel.choice_moves.T, strict=True)
            ]
        )

    def names(self, history: int = 0) -> list[str]:
        """The name of each number in an observation that shows the last `history` rounds."""
        slots = self.duel.slots
        if len(slots) == 1:
            moves = slots[0].names
        else:
            moves = [f"{slot.name}_{move}" for slot in slots for move in slot.names]
        past = [*(f"{who}_{move}" for who in ("my", "their") for move in moves), "dealt", "taken"]
        return [
            *(f"{who}_{name}" for who in ("my", "their") for name in LIFE),
            *self._names,
            *(f"ago_{ago}_{name}" for ago in range(1, history + 1) for name in past),
        ]

    def observe(
        self, views: View | Views | Sequence[View], past: Sequence[Reveal] = (), history: int = 0
    ) -> Singles:
        """Turn one view, or many, into observations.

        Args:
            views: A view of this duel, or a batch or list of one side's views.
            past: The duel's rounds so far, the latest last.
            history: How many of them to show. Rounds that have not been played are all 0.

        Returns:
            [view, feature] The numbers, in the order of `names`. For one view, just [feature].

        Raises:
            InputError: A view is of another duel, or cannot arise.
        """
        if isinstance(views, View):
            return self.observe([views], past, history)[0]
        if not isinstance(views, Views):
            views = Views.of(views)
            if views.duel != self.duel:
                raise InputError("that view is of another duel. Make an Observer for view.duel.")
        lives, me = (views.life_a, views.life_b), views.side
        rounds = np.zeros((history, 2 * self.choices.shape[1] + 2), dtype=np.float32)
        for row, seen in zip(rounds, reversed(past), strict=False):
            row[:] = *self.choices[seen.mine], *self.choices[seen.theirs], seen.dealt, seen.taken
        return np.hstack(
            [
                self.lives[me][lives[me]],
                self.lives[1 - me][lives[1 - me]],
                self.moments[views.stage, me, views.branch],
                np.broadcast_to(rounds.ravel(), (len(views), rounds.size)),
            ]
        )

    def _extras(self, stage: int, side: int) -> Named:
        return self.duel.features.extras(stage, side) if self._has_extras else {}

    def _life_table(self, side: int) -> Singles:
        blow = self.duel.blow(1 - side)
        life = np.arange(self.duel.life[side] + 1.0)
        at_least = blow.damage_odds(MAX_HP)[::-1].cumsum()[::-1]
        next_blow_fells = np.minimum(at_least[: len(life)], 1)
        blows_left = life / mean_damage(blow)
        columns = [squashed(life, 20), squashed(blows_left, 4), next_blow_fells]
        return np.column_stack(columns).astype(np.float32)

    def _sheets_and_rules(self, side: int) -> Named:
        features = {}
        for who, each in mine_and_theirs(side):
            of_sheet = self.duel.features.of_sheet(each) | self._damage(each)
            features |= {f"{who}_{name}": value for name, value in of_sheet.items()}
        return features | self.duel.features.of_rules()

    def _damage(self, side: int) -> Named:
        if not self.duel.meter.fields:
            return {}
        odds = self.duel.blow(side).damage_odds(MAX_HP)
        amounts = np.flatnonzero(odds)
        mean = odds[amounts] @ amounts
        spread = np.sqrt(odds[amounts] @ (amounts - mean) ** 2)
        figures = {"least": amounts[0], "mean": mean, "most": amounts[-1], "spread": spread}
        return {f"damage_{name}": float(squashed(figure, 8)) for name, figure in figures.items()}

    def _guess_by_moment(self, stage: int, side: int) -> list[Named]:
        duel = self.duel
        if not duel.guesses:
            return [{}]
        guesser = duel.guesser(duel.stages[stage])
        waiting = branch_count(len(duel.guesses))
        by_moment: list[Named] = []
        for moment in range(waiting + 1):
            is_answered = moment not in (NO_GUESS, waiting)
            named = duel.guesses[guess_of(moment)] if is_answered else None
            by_moment.append(
                {
                    "naming": guesser == side and moment == NO_GUESS,
                    "told_yes": is_answered and is_yes(moment),
                    "told_no": is_answered and not is_yes(moment),
                    **{f"named_{move}": move == named for move in duel.guesses},
                    "they_guess": guesser == 1 - side,
                    "waiting": moment == waiting,
                }
            )
        return by_moment


def observers_of(duels: Sequence[Duel]) -> list[Observer]:
    """An observer for each duel of a pool. If any duel needs the game's `extras`, all of them show those."""
    wanted = {name for duel in duels if duel.features.needs_extras for name in duel.features.extras(0, A)}
    return [Observer(duel, wanted) for duel in duels]


def columns_of(wanted: Sequence[str], names: Sequence[str]) -> Ints:
    """The place in `names` of each feature that a network wants. Raises InputError if one is not there."""
    places = {name: place for place, name in enumerate(names)}
    if missing := [name for name in wanted if name not in places]:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InputError(
            f"the model needs the feature {shown(missing[0])}{others}, which this release of touche does "
            "not have. Upgrade touche, or train the model again."
        )
    return np.array([places[name] for name in wanted], dtype=np.int64)


def history_in(names: Sequence[str]) -> int:
    """How many past rounds the features with these names show."""
    return sum(re.fullmatch(r"ago_\d+_dealt", name) is not None for name in names)
