"""A network as an agent: `ppo`, bundled or from a user's own training."""

import copy
import logging
import os
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...games.duelist import Duelist
from ...games.duelist.moves import MOVES
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.match import Reveal
from ...rules.odds import Floats
from ...solver.equilibrium import Progress
from ...solver.mixes import Mixes
from ..nobles.dial import Dial
from ..nobles.noble import dial_options
from ..observations import Observer, Singles, columns_of
from ..player import Player, playable
from ..view import View, Views
from .network import Network
from .odds_features import OddsFeatures
from .trained_for import outside

PPO_KEYS = ("model", "path", "skill", "style", "prune")
BUNDLED_MODELS = Path(__file__).parent / "models"
MODELS = ("best", "rl")
BUNDLED_PRUNE = 0.004
"""The bundled networks drop chances below this, because a patient opponent could wait for them."""
MAX_PRUNE = 0.01
"""It is below an even share of 64 choices, so some choice always remains."""


class Learned(Player):
    """A network that plays one side of a duel, with chances below `prune` dropped.

    Raises InputError if the network is for another game or table of moves, or needs an unknown feature.
    """

    def __init__(self, name: str, network: Network, duel: Duel, side: int, prune: float = 0.0) -> None:
        super().__init__(name, duel, side)
        self.network, self.watches, self._observer = network, network.history > 0, Observer(duel)
        self._past: deque[Reveal] = deque(maxlen=network.history)
        if network.variant != duel.variant:
            raise InputError(
                f"the model plays {network.variant}, not {duel.variant}. Train one for this game."
            )
        names = self._observer.names(network.history)
        same_choices = len(network.layers[-1][1]) == len(duel.choices)
        move_features = duel.features.move_features
        if not same_choices or move_features(network.features) != move_features(names):
            raise InputError("the model was trained with another table of moves. Train one with these rules.")
        self._extras = None if set(network.features) <= set(names) else OddsFeatures(duel, side)
        if self._extras:
            names += self._extras.names
        self._columns = columns_of(network.features, names)
        self._prune = prune

    def inputs(self, views: Views) -> Singles:
        """Return the network's own features for each view, of shape (views, features)."""
        observed = self._observer.observe(views, self._past, self.network.history)
        if self._extras:
            observed = np.hstack([observed, self._extras.observe(views)])
        return observed.take(self._columns, axis=1)

    def mix_batch(self, views: Views) -> Floats:
        chances = self.network.probabilities(self.inputs(views))
        return playable(pruned(chances, self._prune), views.legal)

    def observe(self, view: View, reveal: Reveal) -> None:
        self._past.append(reveal)

    def new_duel(self) -> None:
        self._past = deque(maxlen=self.network.history)

    def fresh(self) -> Player:
        if not self.watches:
            return self
        twin = copy.copy(self)
        twin._entries = {}
        twin.new_duel()
        return twin


def pruned(chances: Floats, threshold: float) -> Floats:
    """Return each row's mix without its chances below `threshold`. With 0, nothing changes.

    Chances up to twice the threshold are thinned, so that the mix does not jump as one crosses it.
    """
    if threshold == 0:
        return chances
    kept = chances * np.clip(chances / threshold - 1, 0, 1)
    return kept / kept.sum(axis=1, keepdims=True)


class _Translated(Player):
    """A bundled network with a designer's table. It keeps only when to attack, and picks such moves evenly.

    Its mix over the usual moves fits their counters; carried over to others, it would just be predictable.
    """

    def __init__(self, name: str, network: Network, duel: Duelist, side: int, prune: float) -> None:
        super().__init__(name, duel, side)
        usual_duel = duel.with_rules(moves=MOVES)
        self._usual = Learned(name, network, usual_duel, side, prune)
        likeness = np.array(
            [[usual.offensive == own.offensive for own in duel.rules.moves] for usual in MOVES]
        )
        nearest = likeness == likeness.max(axis=1, keepdims=True)
        shares = nearest / nearest.sum(axis=1, keepdims=True)
        self._scripts = np.kron(shares, shares)
        self._branches = np.append(0, 2 * likeness.argmax(axis=0)[:, None] + [1, 2])

    def mix_batch(self, views: Views) -> Floats:
        return (
            self._usual.mix_batch(replace(views, duel=self._usual.duel, branch=self._branches[views.branch]))
            @ self._scripts
        )


class _Kept(Player):
    """An agent whose rows are worked out once, for a dial that asks for each many times."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name, player.duel, player.side)
        self._player, self._rows = player, dict[int, Mixes]()

    def mix_batch(self, views: Views) -> Floats:
        return self._player.mix_batch(views)

    def row(self, life_a: int) -> Mixes:
        if life_a not in self._rows:
            self._rows[life_a] = self._player.row(life_a)
        return self._rows[life_a]


@cache
def _bundled(variant: str, model: str) -> Network:
    return Network.load(BUNDLED_MODELS / f"{variant}-{model}")


def make_ppo(options: Mapping[str, str], duel: Duel, side: int, progress: Progress | None) -> Player:
    """Seat the agent `ppo` with these options, whose keys are PPO_KEYS.

    A user's network plays exactly as it was saved, unless `prune` is given. Raises InputError for a wrong
    option, or a model that cannot be read or cannot play this duel.
    """
    skill, habits = dial_options(options, duel, side, 100, "random")
    named = (f"{key}={habits.style.name if key == 'style' else value}" for key, value in options.items())
    name = "ppo" + ":" * bool(options) + ",".join(named)
    if "path" in options:
        if "model" in options:
            raise InputError("model: it names a bundled network, and path your own. Give one of them.")
        network = Network.load(os.path.expanduser(options["path"]))  # noqa: PTH111
    else:
        with located("model"):
            network = _bundled(duel.variant, fields.one_of(*MODELS)(options.get("model", MODELS[0])))
    with located("prune"):
        prune = fields.number(0, MAX_PRUNE)(options.get("prune", 0 if "path" in options else BUNDLED_PRUNE))
    foreign = "path" not in options and isinstance(duel, Duelist) and duel.rules.moves != MOVES
    player = (
        _Translated(name, network, duel, side, prune)
        if foreign and isinstance(duel, Duelist)
        else Learned(name, network, duel, side, prune)
    )
    if faults := (["a table of moves of your own"] if foreign else outside(network.trained_for, duel, side)):
        logging.getLogger(__name__).warning(
            f"Warning: {name} was not trained for {', '.join(faults[:4])}. "
            "It may play badly; touche grade tells how badly."
        )
    if skill == 100:
        return player
    if player.watches:
        raise InputError("skill: a network with history has no exact floor, and so no dial. Leave it out.")
    return Dial(habits, _Kept(player), progress).player(skill, name)
