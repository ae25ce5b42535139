"""A network as an agent: the bundled `ppo` and `network`, or `ppo:path=` from a user's own training."""

import copy
import logging
import os
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...games.registry import as_typed
from ...rules import fields
from ...rules.duel import Duel
from ...rules.errors import InputError, located
from ...rules.features import StandIn
from ...rules.match import Reveal
from ...rules.odds import Floats
from ...solver.branches import NO_BRANCHES, NO_GUESS, YES_BRANCHES, branch_count, branch_of
from ...solver.progress import Progress
from ..nobles.dialled import at_skill
from ..nobles.noble import dial_options
from ..observations import Observer, Singles, columns_of
from ..player import Player, playable
from ..view import View, Views
from .network import Network
from .odds_features import OddsFeatures
from .trained_for import outside

NETWORK_KEYS = ("skill", "style", "prune")
PPO_KEYS = ("model", "path", *NETWORK_KEYS)
BUNDLED_MODELS = Path(__file__).parent / "models"
# The bundled model that each agent plays: one that PPO trained by self-play, and one that the solver taught.
NETWORK_AGENTS = {"ppo": "rl", "network": "best"}
MODELS = tuple(NETWORK_AGENTS.values())
# The bundled networks drop chances below this, because a patient opponent could wait for them.
BUNDLED_PRUNE = 0.004
MAX_PRUNE = 0.01


class Learned(Player):
    """A network that plays one side of a duel, with chances below `prune` dropped.

    Raises InputError if the network is for another game or table of moves, or needs an unknown feature.
    """

    def __init__(self, name: str, network: Network, duel: Duel, side: int, prune: float = 0.0) -> None:
        super().__init__(name, duel, side)
        self.network = network
        self.watches = network.history > 0
        self._observer = Observer(duel, network.features)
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
        chances = self.network.probabilities(self.inputs(views), views.legal)
        return self._as_played(pruned(chances, self._prune), views)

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
    # Among hundreds of choices, all may be under the threshold. Such a mix is left whole.
    kept = np.where(kept.any(axis=1, keepdims=True), kept, chances)
    return kept / kept.sum(axis=1, keepdims=True)


class _Translated(Player):
    """A bundled network with a designer's moves. It plays the stand-in, and picks evenly among like moves."""

    def __init__(self, usual: Learned, duel: Duel, stand_in: StandIn) -> None:
        super().__init__(usual.name, duel, usual.side)
        self._usual = usual
        is_alike = stand_in.is_alike
        # A usual move that is like none of the designer's may be played as any of them.
        allowed = is_alike | ~is_alike.any(axis=1, keepdims=True)
        shares = allowed / allowed.sum(axis=1, keepdims=True)
        # [usual choice, designer's choice] The chance that the one is played as the other.
        self._translation = shares[usual.duel.choice_moves[:, None], duel.choice_moves].prod(axis=2)

        # [designer's branch] The branch of the same answer to a guess of a like move.
        self._branches = np.full(branch_count(len(duel.openings)), NO_GUESS)
        like_move = is_alike.argmax(axis=0)
        self._branches[YES_BRANCHES] = branch_of(like_move, True)
        self._branches[NO_BRANCHES] = branch_of(like_move, False)

    def mix_batch(self, views: Views) -> Floats:
        usual_views = replace(views, duel=self._usual.duel, branch=self._branches[views.branch])
        return playable(self._usual.mix_batch(usual_views) @ self._translation, views.legal)


@cache
def _bundled(variant: str, model: str) -> Network:
    return Network.load(BUNDLED_MODELS / f"{variant}-{model}")


def has_bundled_network(variant: str) -> bool:
    """Whether `ppo` and `network` can play a game without a user's own network."""
    return (BUNDLED_MODELS / f"{variant}-{MODELS[0]}").is_dir()


def _network(agent: str, options: Mapping[str, str], duel: Duel) -> Network:
    if "path" in options:
        if "model" in options:
            raise InputError("model: it names a bundled network, and path your own. Give one of them.")
        return Network.load(os.path.expanduser(options["path"]))  # noqa: PTH111
    if not has_bundled_network(duel.variant):
        raise InputError(
            f"{duel.title} has no bundled network. Train one with "
            f"touche train {as_typed(type(duel))} --out FOLDER, "
            "and play it as ppo:path=FOLDER."
        )
    with located("model"):
        return _bundled(duel.variant, fields.one_of(*MODELS)(options.get("model", NETWORK_AGENTS[agent])))


def seat_network(
    agent: str, options: Mapping[str, str], duel: Duel, side: int, progress: Progress | None
) -> Player:
    """Seat the `agent` "ppo" or "network" with these options, whose keys are PPO_KEYS or NETWORK_KEYS.

    A user's network plays exactly as it was saved, unless `prune` is given. Raises InputError for a wrong
    option, or a model that cannot be read or cannot play this duel.
    """
    skill, habits = dial_options(options, duel, side, 100, "random")
    shown_options = {**options, "style": habits.style.name} if "style" in options else options
    listed = ",".join(f"{key}={value}" for key, value in shown_options.items())
    name = f"{agent}:{listed}" if options else agent
    is_bundled = "path" not in options
    network = _network(agent, options, duel)
    with located("prune"):
        prune = fields.number(0, MAX_PRUNE)(options.get("prune", BUNDLED_PRUNE if is_bundled else 0))

    stand_in = duel.features.stand_in() if is_bundled else None
    if stand_in:
        player = _Translated(Learned(name, network, stand_in.duel, side, prune), duel, stand_in)
        untrained = ["a table of moves of your own"]
    else:
        player = Learned(name, network, duel, side, prune)
        untrained = outside(network.trained_for, duel, side)
    if untrained:
        logging.getLogger(__name__).warning(
            f"Warning: {name} was not trained for {', '.join(untrained[:4])}. "
            "It may play badly; touche grade tells how badly."
        )

    return at_skill(player, skill, habits, name, progress)
