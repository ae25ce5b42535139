"""Reading the files that Stable-Baselines3 saves. They are pickles, and so can run any code."""

import os
import pickle
import zipfile
from importlib import import_module
from pathlib import Path

from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.vec_env import VecNormalize

from ...rules.errors import InputError, shown

# For each policy of sb3-contrib, its algorithm.
_CONTRIB = {"MaskableActorCriticPolicy": "MaskablePPO", "RecurrentActorCriticPolicy": "RecurrentPPO"}


def load_model(path: Path) -> BaseAlgorithm:
    """Unpickle a model of any algorithm that `from_sb3` takes. Raises InputError if it cannot be loaded."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. Give the .zip that model.save wrote.")
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path}: it is not a .zip. Give the one that model.save wrote.")
    try:
        data, _, _ = load_from_zip_file(path, device="cpu")
        if not data or "policy_class" not in data:
            raise ValueError("it holds no model")
        kinds = {kind.__name__ for kind in data["policy_class"].__mro__}
        if "DQNPolicy" in kinds:
            return DQN.load(path, device="cpu", buffer_size=1)
        for policy, algorithm in _CONTRIB.items():
            if policy in kinds:
                return getattr(import_module("sb3_contrib"), algorithm).load(path, device="cpu")
        if "ActorCriticPolicy" not in kinds:
            raise ValueError(f"its policy is a {data['policy_class'].__name__}, not one of PPO, A2C or DQN")
        # A2C has the same policy as PPO.
        return PPO.load(path, device="cpu")
    except Exception as error:  # A pickle may raise anything.
        raise _unreadable(path, error) from error


def load_vec_normalize(given: VecNormalize | str | os.PathLike[str]) -> VecNormalize:
    """A VecNormalize, unpickled if it is given by its path. Raises InputError for anything else."""
    found: object = given
    if isinstance(given, str | os.PathLike):
        try:
            with Path(given).open("rb") as file:
                found = pickle.load(file)
        except Exception as error:  # A pickle may raise anything.
            raise _unreadable(Path(given), error) from error
    if not isinstance(found, VecNormalize):
        raise InputError(
            f"vec_normalize: {shown(given)} is no VecNormalize. Give it, or the .pkl that it saved."
        )
    return found


def _unreadable(path: Path, error: Exception) -> InputError:
    mend = "Give the file that Stable-Baselines3 saved."
    if isinstance(error, ModuleNotFoundError):
        mend = f"Install {error.name}, which it was made with."
    return InputError(f"{path}: it cannot be loaded ({str(error)[:200] or type(error).__name__}). {mend}")
