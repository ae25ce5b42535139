"""A frozen copy of a model's policy, which gives the chance of each action."""

import copy
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from ...agents.networks.network import Network, Normalisation
from ...agents.observations import Singles
from ...rules.errors import InputError
from ...rules.odds import Bools, Floats
from ..learning.policies import actor_of, network_of

# A recurrent policy's hidden and cell states, for one duel. It is None at the start, and for other policies.
Hidden = tuple[Tensor, ...] | None

_TRIAL_INPUTS = 256
# Torch works in single precision, and a saved network in double.
_TOLERANCE = 1e-3


class FrozenPolicy:
    """A policy as it is now, on the CPU. Further training does not change it.

    Args:
        model: Whose policy it is.
        normalisation: What is done to an observation first, if anything.

    Attributes:
        greedy: Whether it plays the action of the highest value.
        masked: Whether it is told which choices are barred.
        recurrent: Whether it has a hidden state.

    Raises:
        InputError: It is of an algorithm that is not known.
    """

    def __init__(self, model: BaseAlgorithm, normalisation: Normalisation | None) -> None:
        policy = model.policy
        # The classes of sb3-contrib are known by name, since it need not be installed.
        kinds = {kind.__name__ for kind in type(policy).__mro__}
        self.greedy = isinstance(policy, DQNPolicy)
        self.masked = "MaskableActorCriticPolicy" in kinds
        self.recurrent = "RecurrentActorCriticPolicy" in kinds
        if not (self.greedy or self.masked or isinstance(policy, ActorCriticPolicy)):
            raise InputError(
                f"{type(model).__name__} has a {type(policy).__name__}, which is not known. "
                "Use PPO, A2C, DQN, MaskablePPO or RecurrentPPO, or write an agent with a mix_batch method."
            )
        self._normalisation = normalisation
        # The optimiser is not needed, and torch cannot copy the distribution that the last update left.
        left_out = policy.optimizer, getattr(getattr(policy, "action_dist", None), "distribution", None)
        self._policy: Any = copy.deepcopy(policy, {id(part): None for part in left_out}).cpu()
        self._policy.requires_grad_(False).set_training_mode(False)

    def chances(self, observations: Singles, legal: Bools, hidden: Hidden = None) -> Floats:
        """[row, action] The chance of each action, where every row follows the same `hidden` state."""
        inputs = self._inputs(observations)
        if self.greedy:
            return np.eye(legal.shape[1])[self._policy.q_net(inputs).argmax(dim=1).numpy()]
        if self.recurrent:
            found, _ = self._recur(inputs, hidden)
        elif self.masked:
            found = self._policy.get_distribution(inputs, action_masks=legal)
        else:
            found = self._policy.get_distribution(inputs)
        chances = found.distribution.probs.double().numpy()
        return chances / chances.sum(axis=1, keepdims=True)

    def after(self, observation: Singles, hidden: Hidden) -> Hidden:
        """A recurrent policy's state once it has seen one more observation, of shape (1, features)."""
        return self._recur(self._inputs(observation), hidden)[1]

    def _inputs(self, observations: Singles) -> Tensor:
        return torch.tensor(self._normalisation.apply(observations) if self._normalisation else observations)

    def _recur(self, inputs: Tensor, hidden: Hidden) -> tuple[Any, Hidden]:
        if hidden is None:
            hidden = (torch.zeros(self._policy.lstm_hidden_state_shape),) * 2
        repeated = tuple(part.repeat(1, len(inputs), 1) for part in hidden)
        return self._policy.get_distribution(inputs, repeated, torch.zeros(len(inputs)))

    def network(self, variant: str, features: list[str], trained_for: dict[str, list[Any]]) -> Network:
        """Its twin in NumPy, checked to play the same. Raises InputError unless it is a plain MLP."""
        if self.recurrent:
            raise _not_plain("it is recurrent")
        policy = self._policy
        if self.masked:
            actor = nn.Sequential(
                policy.pi_features_extractor, *policy.mlp_extractor.policy_net, policy.action_net
            )
        else:
            actor = actor_of(policy)
        try:
            network = network_of(
                actor,
                variant,
                features,
                trained_for=trained_for,
                normalisation=self._normalisation,
                greedy=self.greedy,
                masked=self.masked,
            )
        except InputError:
            kinds = dict.fromkeys(type(module).__name__ for module in actor)
            raise _not_plain(f"it has {', '.join(kinds)}") from None
        if not self._plays_as(network):
            raise _not_plain(f"{type(policy).__name__} does more than apply its layers in turn")
        return network

    def _plays_as(self, network: Network) -> bool:
        """Try both on random inputs, since a subclass can have the usual layers yet use them otherwise."""
        if network.layers[0][0].shape[1] != len(network.features):
            return False
        inputs = np.random.default_rng(0).uniform(-1, 1, (_TRIAL_INPUTS, len(network.features)))
        if self._normalisation:
            inputs = inputs * self._normalisation.deviation + self._normalisation.mean
        inputs = inputs.astype(np.float32)
        twins = network.probabilities(inputs)
        differs = np.abs(self.chances(inputs, np.ones(twins.shape, bool)) - twins).max(axis=1) > _TOLERANCE
        # Rounding may tip a near tie between two actions' values.
        return bool(differs.mean() <= (0.02 if self.greedy else 0))


def _not_plain(reason: str) -> InputError:
    return InputError(
        f"this policy cannot be saved, since {reason}. Only a plain MLP can: the usual features extractor, "
        "and Linear layers with Tanh or ReLU between. Keep it with model.save, and play it with from_sb3."
    )
