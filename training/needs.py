"""The libraries of the `train` extra, which playing and solving do without."""

from importlib.util import find_spec

from ..rules.errors import InputError


class MissingExtraError(InputError, ImportError):
    """A library that training needs is not installed."""


def require_training(*more: str) -> None:
    """Raise MissingExtraError unless torch, Stable-Baselines3 and the modules in `more` are installed."""
    missing = [name for name in ("torch", "stable_baselines3", *more) if find_spec(name) is None]
    if missing:
        raise MissingExtraError(
            f"training needs {' and '.join(missing)}. In the folder of your clone of touche, run: "
            'python -m pip install ".[train]"'
        )
