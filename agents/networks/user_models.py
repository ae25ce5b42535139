"""The user's own networks, each in a folder of the data folder's `models`, by whose name it goes."""

import unicodedata
from pathlib import Path

from ...rules.errors import InputError, shown, suggestion
from ...rules.fields import valid_unicode
from ...sheets.storage.home import data_folder
from ...sheets.user_roster import roster_name
from .network import MODEL_FILE, Network


def models_folder() -> Path:
    """Where the user's models are kept. It need not exist."""
    return data_folder() / "models"


def user_models() -> dict[str, Path]:
    """The folder of each model, by name and in order. A run that has saved nothing yet is not among them."""
    files = sorted(models_folder().glob(f"*/{MODEL_FILE}"))
    return {valid_unicode(file.parent.name): file.parent for file in files}


def model_folder(name: str) -> Path:
    """The folder of the model with this name, in any case.

    The name is only looked up among those that there are, so it can never be a path.

    Raises:
        InputError: There is no such model.
    """
    known = user_models()
    if folder := _named(name, known):
        return folder
    mend = suggestion(name, known) if known else "It has none."
    raise InputError(
        f"there is no model {shown(name)} in {models_folder()}. {mend} "
        "Put its folder there, or train one with touche train --name."
    )


def folder_for_run(name: str) -> Path:
    """The folder in which to train the model of this name. It is the one that has the name, if any does.

    Raises:
        InputError: The name cannot be a folder's on every system.
    """
    taken = {path.name: path for path in sorted(models_folder().glob("*"))}
    return _named(name, taken) or models_folder() / roster_name(name)


def load_user_models() -> tuple[dict[str, Network], list[str]]:
    """Each model that can be read, by name, and a sentence for each that cannot."""
    networks, problems = {}, []
    for name, folder in user_models().items():
        try:
            networks[name] = Network.load(folder)
        except InputError as error:
            problems.append(valid_unicode(f"The model {name} is left out: {error}"))
    return networks, problems


def _named(name: str, folders: dict[str, Path]) -> Path | None:
    def plain(text: str) -> str:
        # macOS may store an accent apart from its letter.
        return unicodedata.normalize("NFC", text.strip()).casefold()

    return folders.get(name) or {plain(each): path for each, path in folders.items()}.get(plain(name))
