"""All that a run needs to go on, in one `.npz`. Nothing is pickled."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...rules.errors import InputError
from ...sheets.storage.files import written_whole


def save_tensors(path: Path, curve: list[dict[str, Any]], state: dict[str, Any]) -> None:
    """`state` is tensors in nested dicts."""

    def flat(tree: Any, keys: tuple[Any, ...]) -> dict[str, Any]:
        if isinstance(tree, dict):
            return {
                name: leaf
                for key, branch in tree.items()
                for name, leaf in flat(branch, (*keys, key)).items()
            }
        return {"/".join(map(str, keys)): tree.detach().numpy()}

    with written_whole(path, binary=True) as file:
        np.savez(file, curve=np.array(json.dumps(curve)), **flat(state, ()))


def load_tensors(path: Path) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    state: dict[Any, Any] = {}
    try:
        with np.load(path, allow_pickle=False) as arrays:
            for name in arrays.files:
                if name != "curve":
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
