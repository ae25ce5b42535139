"""The policy of the method `expected`."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from ...rules.duel import Duel
from ..learning.mirror import linear_layers, plain_actor, renamed
from ..learning.policies import Standardised, actor_of, drawn_from, move_towards
from ..learning.soap import Soap
from .pool_env import PoolEnv

_WEIGHT_DECAY = 0.03
# How much a whole choice's own logit counts, beside those of its moves.
_OWN_SHARE = 0.25


class PoolPolicy(ActorCriticPolicy):
    """An actor without a value head, since its critic judges places and not observations.

    Args:
        pool: Its environment.
        widths: The sizes of the hidden layers.

    Attributes:
        log_chances: [environment, choice] The mixes from which the last actions were drawn.
        mean: A mean of the recent weights, without their noise. It is the model that is kept.
    """

    def __init__(self, *args: Any, pool: PoolEnv, widths: Sequence[int], **kwargs: Any) -> None:
        self._pool = pool
        self._widths = widths
        super().__init__(*args, **kwargs)
        self.log_chances = torch.zeros(0)
        self.mean = copy.deepcopy(actor_of(self)).requires_grad_(False)

    def _build(self, lr_schedule: Schedule) -> None:
        pool = self._pool
        names, duel = pool.observation_names, pool.duels[0]
        # Nothing would train the weights of an input that is always 0, and in another duel it may not be.
        is_seen = torch.tensor([name not in pool.blank_features for name in names])
        if pool.twins:
            is_seen |= is_seen[renamed(names, pool.twins)]
        assert isinstance(self.features_extractor, Standardised)
        self.features_extractor.scale *= is_seen

        if len(duel.slots) == 1:
            *hidden, last = linear_layers(names, self._widths, duel.choices, pool.twins)
        else:
            heads = _Heads(duel)
            *hidden, last = linear_layers(names, self._widths, heads.names, pool.twins)
            last = nn.Sequential(last, heads)
        self.mlp_extractor = nn.Sequential(*(each for layer in hidden for each in (layer, nn.ReLU())))  # pyright: ignore[reportAttributeAccessIssue]
        self.action_net = last
        # It gets no momentum. That is a lag, and in a game a lag feeds the cycle of best replies.
        self.optimizer = Soap(self.parameters(), lr_schedule(1), (0.0, 0.99), _WEIGHT_DECAY)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """Choose an action for each observation. Return the actions, zeros and the log chances."""
        self.log_chances = actor_of(self)(obs).log_softmax(dim=1)
        actions, of_actions = drawn_from(self.log_chances, deterministic)
        return actions, self.predict_values(obs), of_actions

    def evaluate_actions(self, obs: Any, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return zeros, the log chances of `actions`, and zeros. Entropy is part of the advantages."""
        log_chances = actor_of(self)(obs).log_softmax(dim=1)
        zeros = self.predict_values(obs)
        return zeros, log_chances.gather(1, actions.long().view(-1, 1)).flatten(), zeros

    def predict_values(self, obs: Any) -> Tensor:
        """Return 0 for each observation."""
        return torch.zeros(len(obs))

    def follow(self, share: float) -> None:
        """Move the mean towards the policy, by this share of the way."""
        move_towards(self.mean, actor_of(self), share)

    def kept(self) -> nn.Sequential:
        """The mean, in plain layers."""
        return plain_actor(self.mean, self.features_dim)


class _Heads(nn.Module):
    """Makes a choice's logit mostly a sum over its moves, so that choices which share one learn together.

    Attributes:
        names: The name of each input: the moves of each slot, and then the choices.
    """

    def __init__(self, duel: Duel) -> None:
        super().__init__()
        self.names = [*(f"{slot.name} {move}" for slot in duel.slots for move in slot.names), *duel.choices]
        has_move = [
            torch.eye(len(slot.moves))[:, duel.choice_moves[:, n]] for n, slot in enumerate(duel.slots)
        ]
        self._shares = torch.vstack([*has_move, _OWN_SHARE * torch.eye(len(duel.choices))])

    def forward(self, logits: Tensor) -> Tensor:
        return logits @ self._shares
