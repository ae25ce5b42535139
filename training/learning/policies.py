"""Stable-Baselines3 policies: what training adds to them, and how they become a `Network`."""

import copy
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from ...agents.networks.network import Network
from ...agents.observations import Singles, history_in
from ...rules.errors import InputError

_ACTIVATIONS = {nn.Tanh: "tanh", nn.ReLU: "relu"}
OWN_AGENT = "Or write it as an agent with a mix_batch method, and give that to touche.grade."


class Standardised(BaseFeaturesExtractor):
    """Centres and scales each feature, by the figures of a sample. It folds into the first layer."""

    centre: Tensor
    scale: Tensor

    def __init__(self, observation_space: spaces.Space[Any], sample: Singles) -> None:
        super().__init__(observation_space, sample.shape[1])
        centre = sample.mean(axis=0, dtype=float)
        # The 0.1 keeps a feature that hardly varies in the sample from growing huge for other sheets.
        scale = 1 / (sample.std(axis=0, dtype=float) + 0.1)
        self.register_buffer("centre", torch.tensor(centre, dtype=torch.float32))
        self.register_buffer("scale", torch.tensor(scale, dtype=torch.float32))

    def forward(self, observations: Tensor) -> Tensor:
        """Return the observations, centred and scaled."""
        return (observations - self.centre) * self.scale


def actor_of(policy: BasePolicy) -> nn.Sequential:
    """The modules from an observation to the logits or action values. They are shared, not copied.

    Raises:
        InputError: The policy is not of PPO, A2C or DQN.
    """
    if isinstance(policy, DQNPolicy):
        return nn.Sequential(policy.q_net.features_extractor, *policy.q_net.q_net)
    if isinstance(policy, ActorCriticPolicy):
        hidden = getattr(policy.mlp_extractor, "policy_net", policy.mlp_extractor)
        layers = hidden if isinstance(hidden, nn.Sequential) else [hidden]
        return nn.Sequential(policy.pi_features_extractor, *layers, policy.action_net)
    raise InputError(f"{type(policy).__name__} cannot be graded. Use PPO, A2C or DQN with MlpPolicy.")


def network_of(
    source: BaseAlgorithm | nn.Sequential, variant: str, features: list[str], **described: Any
) -> Network:
    """The NumPy twin of an algorithm's MlpPolicy, or of an actor.

    `described` are further fields of the Network. Raises InputError for layers that it cannot copy.
    """
    if isinstance(source, BaseAlgorithm):
        described.setdefault("greedy", isinstance(source.policy, DQNPolicy))
        source = actor_of(source.policy)
    extractor, *rest = source
    if not isinstance(extractor, FlattenExtractor | Standardised):
        raise InputError(
            f"the features extractor {type(extractor).__name__} cannot be graded. "
            f"Use MlpPolicy's own. {OWN_AGENT}"
        )
    # Linear layers and activations must alternate, starting and ending with a linear one.
    kinds = {_ACTIVATIONS.get(type(module)) for module in rest[1::2]}  # pyright: ignore[reportArgumentType]
    linear = [module for module in rest[::2] if isinstance(module, nn.Linear) and module.bias is not None]
    if None in kinds or len(kinds) > 1 or 2 * len(linear) - 1 != len(rest):
        found = ", ".join(dict.fromkeys(type(module).__name__ for module in rest))
        raise InputError(
            f"a policy with the layers {found} cannot be graded. Use Linear layers, with biases, and either "
            f"Tanh or ReLU between them. {OWN_AGENT}"
        )
    layers = [(layer.weight.detach().cpu().double(), layer.bias.detach().cpu().double()) for layer in linear]
    if isinstance(extractor, Standardised):
        weights, biases = layers[0]
        weights = weights * extractor.scale
        layers[0] = weights, biases - weights @ extractor.centre.double()
    arrays = tuple((weights.float().numpy(), biases.float().numpy()) for weights, biases in layers)
    activation = next(iter(kinds), None) or "tanh"  # A policy with no hidden layer has none.
    return Network(variant, tuple(features), arrays, activation, history_in(features), **described)


def drawn_from(log_chances: Tensor, deterministic: bool) -> tuple[Tensor, Tensor]:
    """An action from each row's mix, or its likeliest if `deterministic`, and the action's log chance."""
    cumulative = log_chances.exp().cumsum(dim=1)
    drawn = torch.searchsorted(cumulative, torch.rand(len(log_chances), 1) * cumulative[:, -1:])
    actions = log_chances.argmax(dim=1, keepdim=True) if deterministic else drawn
    return actions.flatten(), log_chances.gather(1, actions).flatten()


@torch.no_grad()
def move_towards(follower: nn.Module, leader: nn.Module, share: float) -> None:
    """Move the weights of a copy of `leader` this share of the way to those that it has now."""
    for slow, quick in zip(follower.parameters(), leader.parameters(), strict=True):
        slow.lerp_(quick, share)


class QuickPolicy(ActorCriticPolicy):
    """MlpPolicy without torch's distributions, whose checks and sampling cost as much as the network."""

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """Choose an action for each observation. Return the actions, the values and the log chances."""
        actions, of_actions = drawn_from(actor_of(self)(obs).log_softmax(dim=1), deterministic)
        return actions, self.predict_values(obs), of_actions

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the values, the log chances of `actions`, and the entropies."""
        log_chances = actor_of(self)(obs).log_softmax(dim=1)
        entropy = (log_chances.exp() * (self._reference(obs) - log_chances)).sum(dim=1)
        of_actions = log_chances.gather(1, actions.long().view(-1, 1)).flatten()
        return self.predict_values(obs), of_actions, entropy

    def _reference(self, obs: Tensor) -> Tensor | float:
        """The logarithms of the mix from which entropy is measured."""
        return 0.0


class MagnetPolicy(QuickPolicy):
    """Magnetic mirror descent (Sokota and others, 2023): a pull to a slowly moving copy of the policy.

    Entropy is measured from that copy, so the algorithm's `ent_coef` is the strength of the pull.

    Attributes:
        magnet: The copy.
        mean: A still slower mean of the weights, without the noise of the dice. It is the model that is kept.
        evenness: The share of the pull that is towards even play instead, which keeps every choice in use.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.magnet = copy.deepcopy(actor_of(self)).requires_grad_(False)
        self.mean = copy.deepcopy(self.magnet)
        self.evenness = 0.0

    def _reference(self, obs: Tensor) -> Tensor:
        return (1 - self.evenness) * self.magnet(obs).log_softmax(dim=1)

    def follow(self, magnet_share: float, mean_share: float) -> None:
        """Move the magnet and the mean towards the policy, each by its share of the way."""
        move_towards(self.magnet, actor_of(self), magnet_share)
        move_towards(self.mean, actor_of(self), mean_share)
