"""All that a run needs to go on, in one `.npz`. Nothing is pickled."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...rules.errors import InputError
from ...sheets.storage.files import written_whole


def save_tensors(path: Path, curve: list[dict[str, Any]], state: dict[str, Any]) -> None:
    """Write a checkpoint, whole or not at all.

    Args:
        path: The file.
        curve: The grades so far, as JSON can hold them.
        state: Tensors in nested dicts. Each is stored under its keys, joined by slashes.

    Raises:
        InputError: The file cannot be written.
    """
    arrays: dict[str, Any] = dict(_flattened(state, ()))
    with written_whole(path, binary=True) as file:
        np.savez(file, curve=np.array(json.dumps(curve)), **arrays)


def _flattened(tree: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(tree, dict):
        for key, branch in tree.items():
            yield from _flattened(branch, (*keys, str(key)))
    else:
        yield "/".join(keys), tree.detach().numpy()


def load_tensors(path: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The curve and the state that `save_tensors` wrote. Raises InputError if the file is damaged."""
    state: dict[Any, Any] = {}
    try:
        with np.load(path, allow_pickle=False) as arrays:
            for name in arrays.files:
                if name == "curve":
                    continue
                # An optimiser's state has numbers for keys.
                *keys, last = (int(key) if key.isdigit() else key for key in name.split("/"))
                branch = state
                for key in keys:
                    branch = branch.setdefault(key, {})
                branch[last] = torch.tensor(arrays[name])
            return json.loads(str(arrays["curve"])), state
    except (ValueError, KeyError, OSError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: it is damaged ({error}). Restore it, or train anew in another folder."
        ) from None
