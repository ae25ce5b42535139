"""A user's Stable-Baselines3 model as a `Network` that is checked to play the same."""

from collections.abc import Sequence

import numpy as np
import torch
from gymnasium import spaces
from scipy.special import log_softmax
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from ...agents.networks.network import MAX_CLIP, Network, Normalisation
from ...agents.networks.trained_for import ranges_of
from ...agents.observations import observers_of
from ...rules.duel import Duel
from ...rules.errors import InputError
from ..learning.policies import OWN_AGENT, network_of

_TRIAL_INPUTS = 64
# Torch works in single precision, and the network in double.
_TOLERANCE = 1e-3


def export_network(model: BaseAlgorithm, duels: Sequence[Duel], sides: Sequence[int]) -> Network:
    """Copy a model's policy as it is now, with the normalisation of its environment.

    Args:
        model: PPO, A2C or DQN, with an MlpPolicy.
        duels: The duels that it is for. They share their game and moves.
        sides: The sides that it is for.

    Raises:
        InputError: If its spaces are not those of the duels, or the copy would play otherwise.
    """
    features = observers_of(duels)[0].names()
    if model.observation_space.shape != (len(features),):
        raise InputError(
            f"the policy's observations have the shape {model.observation_space.shape}, but this duel's have "
            f"{len(features)} features. Only a policy of the same game and moves, without history, stacked "
            "frames or added features, can be graded exactly."
        )
    if model.action_space != spaces.Discrete(len(duels[0].choices)):
        raise InputError(
            f"the policy's actions are {model.action_space}, but this duel has {len(duels[0].choices)} "
            "choices. Remove the wrapper that changes them."
        )
    network = network_of(
        model,
        duels[0].variant,
        features,
        trained_for=ranges_of((duel, side) for duel in duels for side in sides),
        normalisation=normalisation_of(model),
    )
    if not _plays_the_same(network, model):
        raise InputError(
            f"{type(model.policy).__name__} does more than apply its layers in turn, so it cannot be graded. "
            f"Use a plain MlpPolicy. {OWN_AGENT}"
        )
    return network


def normalisation_of(model: BaseAlgorithm) -> Normalisation | None:
    """Return what the model's VecNormalize now does to observations, or None if nothing."""
    return normalisation_in(model.get_vec_normalize_env())


def normalisation_in(wrapper: VecNormalize | None) -> Normalisation | None:
    """Return what a VecNormalize now does to observations, or None if nothing."""
    if wrapper is None or not wrapper.norm_obs or isinstance(wrapper.obs_rms, dict):
        return None
    mean = wrapper.obs_rms.mean
    deviation = np.sqrt(wrapper.obs_rms.var + wrapper.epsilon)
    return Normalisation(
        tuple(mean.tolist()), tuple(deviation.tolist()), min(float(wrapper.clip_obs), MAX_CLIP)
    )


def _plays_the_same(network: Network, model: BaseAlgorithm) -> bool:
    """Try both on random inputs, since a subclass can have the usual layers and yet use them otherwise."""
    width = len(network.features)
    if network.layers[0][0].shape[1] != width:
        return False
    inputs = np.random.default_rng(0).uniform(-1, 1, (_TRIAL_INPUTS, width)).astype(np.float32)
    outputs = network.outputs(inputs)
    tolerance = _TOLERANCE * max(np.abs(outputs).max(), 0.01)
    rows = np.arange(_TRIAL_INPUTS)
    # Asking for the likeliest action draws no random number, so grading does not alter a seeded run.
    with torch.no_grad():
        try:
            answer = model.policy(torch.as_tensor(inputs, device=model.device), deterministic=True)
        except TypeError:  # A recurrent policy wants its state too.
            return False
    if network.greedy:
        chosen = outputs[rows, answer.cpu().numpy()]
        return bool((outputs.max(axis=1) - chosen <= tolerance).all())
    actions, _, log_chances = (part.cpu().numpy() for part in answer)
    return bool((np.abs(log_softmax(outputs, axis=1)[rows, actions] - log_chances) <= tolerance).all())
