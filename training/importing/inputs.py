"""What a model was shown in training. Its environment says so, but a `.zip` has only the sizes."""

import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.vec_env import VecNormalize, unwrap_vec_normalize

from ...agents.networks.network import Normalisation
from ...agents.observations import LIFE, Observer
from ...envs.engine import MAX_HISTORY, Source
from ...rules.duel import Duel
from ...rules.errors import InputError
from ...rules.position import A
from ..grading.exporting import normalisation_in

# The feature `my_life` is over this while a duel is under way.
_LEAST_LIFE = 0.04
_OWN_AGENT = "For a wrapper of your own, write an agent that does the same to an Observer's numbers."


class Inputs:
    """The observations and actions that a model knows.

    Args:
        model: With or without its environment.
        wrapper: Its VecNormalize, if that is not the one around its environment.

    Attributes:
        source: What it was trained on, if its environment tells.
        normalisation: What is done to an observation first, if anything.

    Raises:
        InputError: It was not shown a duel's own observations, or the VecNormalize is missing or another's.
    """

    def __init__(self, model: BaseAlgorithm, wrapper: VecNormalize | None) -> None:
        seen, actions = model.observation_space, model.action_space
        if not (
            isinstance(seen, spaces.Box) and len(seen.shape) == 1 and isinstance(actions, spaces.Discrete)
        ):
            raise InputError(
                f"the model's spaces are a {type(seen).__name__} of shape {seen.shape} and a "
                f"{type(actions).__name__}, but a duel's are a flat Box and a Discrete. {_OWN_AGENT}"
            )
        self._width, self._choices = seen.shape[0], int(actions.n)
        self.source = _source_of(model)
        if self.source and len(self.source.features) != self._width:
            raise InputError(
                f"the model takes {self._width} numbers, but its duels show {len(self.source.features)}. "
                f"In place of stacked frames, use history. {_OWN_AGENT}"
            )
        wrapper = wrapper or _own_wrapper(model)
        self.normalisation: Normalisation | None = normalisation_in(wrapper)
        if self.normalisation and len(self.normalisation.mean) != self._width:
            raise InputError(
                f"vec_normalize: it is for {len(self.normalisation.mean)} numbers, but the model takes "
                f"{self._width}. Give the one that it was trained with."
            )
        # A model keeps its last observations, even in a `.zip`. They betray what a wrapper did.
        self._last = np.zeros((0, self._width))
        if not self.normalisation and model._last_obs is not None:
            self._last = np.array(model._last_obs)
            _require_unchanged(self._last)
        elif not wrapper and isinstance(model, OnPolicyAlgorithm) and model._last_original_obs is not None:
            warnings.warn(
                "the model was trained with a VecNormalize. If that changed observations, give it as "
                "vec_normalize.",
                stacklevel=4,
            )

    def features_in(self, duel: Duel) -> list[str]:
        """The names of the model's inputs in a duel. Raises InputError if it cannot play that."""
        if self.source and self.source.variant != duel.variant:
            raise InputError(
                f"the model plays {self.source.variant}, not {duel.variant}. Train one for this game."
            )
        if self._choices != len(duel.choices):
            raise InputError(
                f"the model has {self._choices} actions, but this duel has {len(duel.choices)} choices. "
                "Give it the game and the moves that it was trained with."
            )
        if self.source:
            return list(self.source.features)
        for observer in _observers(duel):
            width = len(observer.names())
            history, rest = divmod(self._width - width, len(observer.names(1)) - width)
            # Past rounds are flags. Stacked frames, which may be just as wide, are not.
            if not rest and 0 <= history <= MAX_HISTORY and np.isin(self._last[:, width:], (0, 1)).all():
                return observer.names(history)
        raise InputError(
            f"the model's {self._width} inputs are not this duel's features, with or without history. "
            f"Give it the game and the kind of rules that it was trained with. {_OWN_AGENT}"
        )


def _observers(duel: Duel) -> Iterator[Observer]:
    """The duel's own, and then one with the features that a pool with house rules would have added."""
    yield Observer(duel)
    yield Observer(duel, duel.features.extras(0, A))


def _source_of(model: BaseAlgorithm) -> Source | None:
    env: Any = model.get_env()
    if env is None or getattr(env.unwrapped, "closed", False):
        return None
    if not (env.has_attr("observation_names") or hasattr(env.unwrapped, "engine")):
        return None
    for kind in (gymnasium.ObservationWrapper, gymnasium.ActionWrapper):
        if any(env.env_is_wrapped(kind)):
            warnings.warn(
                f"the environment has an {kind.__name__}, but the agent plays without it. {_OWN_AGENT}",
                stacklevel=5,
            )
    return env.env_method("source", indices=[0])[0]


def _own_wrapper(model: BaseAlgorithm) -> VecNormalize | None:
    wrapper = model.get_vec_normalize_env()
    if wrapper and wrapper.venv and unwrap_vec_normalize(wrapper.venv):
        raise InputError("the model's environment has one VecNormalize inside another. Train it with one.")
    return wrapper


def _require_unchanged(observations: np.ndarray) -> None:
    lives = observations[:, : 2 * len(LIFE)]
    if (np.abs(observations) > 1).any() or (lives < 0).any() or (lives[:, 0] < _LEAST_LIFE).any():
        raise InputError(
            "the model's last observations are not a duel's own, so a wrapper changed them. If that was "
            f"VecNormalize, give it or its .pkl as vec_normalize (--vec-normalize). {_OWN_AGENT}"
        )
