"""The algorithms' own settings that a run may change, by Stable-Baselines3's names. It imports no torch."""

from collections.abc import Mapping
from typing import Any

from ..rules import fields
from ..rules.errors import InputError, located, shown, suggestion

_SHARE = fields.number(0, 1)
_WEIGHT = fields.number(0, 1000)
_POSITIVE = fields.number(1e-12, 1000)
_SHARED = {"learning_rate": fields.number(1e-12, 1), "gamma": _SHARE, "max_grad_norm": _POSITIVE}
_ON_POLICY = _SHARED | {
    "n_steps": fields.whole(1, 4096),
    "gae_lambda": _SHARE,
    "ent_coef": _WEIGHT,
    "vf_coef": _WEIGHT,
    "normalize_advantage": fields.truth,
}
_READERS: dict[str, Mapping[str, fields.Reader]] = {
    "a2c": _ON_POLICY,
    "ppo": _ON_POLICY
    | {
        "batch_size": fields.whole(2, 2**23),
        "n_epochs": fields.whole(1, 1000),
        "clip_range": _POSITIVE,
        "clip_range_vf": _POSITIVE,
        "target_kl": _POSITIVE,
    },
    "dqn": _SHARED
    | {
        "batch_size": fields.whole(1, 2**20),
        "buffer_size": fields.whole(1000, 10**7),
        "learning_starts": fields.whole(0, 10**12),
        "train_freq": fields.whole(1, 10**6),
        "gradient_steps": fields.whole(1, 10**6),
        "target_update_interval": fields.whole(1, 10**12),
        "tau": _SHARE,
        "exploration_fraction": fields.number(1e-12, 1),
        "exploration_initial_eps": _SHARE,
        "exploration_final_eps": _SHARE,
    },
}
ALL_HYPERPARAMETERS = sorted({name for readers in _READERS.values() for name in readers})


def read_hyperparameters(algorithm: str, given: object) -> dict[str, Any]:
    """Check an algorithm's settings, which may be text, and give them in their plain form.

    Raises:
        InputError: The algorithm has no such setting, or a value is wrong.
    """
    if not isinstance(given, Mapping):
        raise InputError(f"hyperparameters: {shown(given)} is not a dict. Give names and their values.")
    readers, found = _READERS[algorithm], {}
    for typed, value in given.items():
        name = fields.key_of(typed)
        if name not in readers:
            raise InputError(
                f"{algorithm.upper()} has no setting {shown(typed)}. {suggestion(name, readers)}"
            )
        with located(name):
            if name in found:
                raise InputError("it is given twice. Remove one.")
            found[name] = readers[name](value)
    return found
