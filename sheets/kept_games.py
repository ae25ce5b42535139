"""Copies of the games' files that stored duels were played with, so that those outlive any change to a file.

A copy is kept only of a file that the user has run. Its folder is named by the game's fingerprint.
"""

import re
from pathlib import Path

from ..games.files.loading import GameFile, file_of
from ..games.registry import fingerprint, folder_of_games, game_in, games_with
from ..rules.duel import Duel
from ..rules.errors import InputError, shown
from .storage.files import drafted
from .storage.home import data_folder


class MissingGameError(InputError):
    """Something stored is of a designer's game, and that version of the game cannot be had."""


def keep_game(game: type[Duel]) -> None:
    """Keep a copy of a game's file, if it has one. Raises InputError if the copy cannot be written."""
    file = file_of(game)
    if file is None:
        return
    path = _folder(fingerprint(game)) / file.path.name
    try:
        if path.is_file() and path.read_bytes() == file.content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Check its permissions.") from None
    with drafted(path) as draft:
        draft.write_bytes(file.content)


def recorded_game(variant: str, mark: object) -> type[Duel]:
    """The game with this name and fingerprint, among those loaded, kept or in the user's folder.

    Raises:
        MissingGameError: There is none, or its copy no longer runs.
        InputError: `mark` is no fingerprint.
    """
    if not (isinstance(mark, str) and re.fullmatch("[0-9a-f]{64}", mark)):
        raise InputError(f"fingerprint: {shown(mark)} is not 64 hexadecimal digits.")
    why = "this computer has no copy of its file as it was then"
    if not any(game.variant == variant for game in games_with(mark)):
        for path in sorted(_folder(mark).glob("[!.]*")):
            try:
                game_in(GameFile.read(path))
                why = f"its copy, {path}, has been edited or builds on a file that has changed"
            except InputError as error:
                why = f"its copy, {path}, no longer runs ({str(error).rstrip('.')})"
    if not games_with(mark):
        folder_of_games()
    games = games_with(mark)
    if not games:
        raise MissingGameError(
            f"it is of a designer's game, {shown(variant)}, and {why}. If you have that file and trust it, "
            f"put it in {data_folder() / 'games'}."
        )
    # The same text under another file's name is the same game.
    return next((game for game in games if game.variant == variant), games[0])


def _folder(mark: str) -> Path:
    # Half of the digits are plenty, and Windows limits the length of a path.
    return data_folder() / "kept-games" / mark[:32]
