"""A study as a TOML file: the duel that it starts from, and what it varies."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..games.registry import all_games, named_game, names_a_file
from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located, shown
from ..rules.text import listed
from .loading import load_duel
from .sources import without_version
from .storage.files import read_toml


def read_study(path: Path, game: type[Duel] | None = None) -> tuple[Duel, list[tuple[str, object]]]:
    """Read a study's plan. The files that it names are looked for beside it first.

    Args:
        path: The study's file.
        game: The game, in place of the one that it names. A study may be a stranger's, so a game's file that
            it names is never run.

    Returns:
        The duel that it starts from, and each key under [vary], such as "a.bth", with its values as written.

    Raises:
        InputError: The file, or a sheet or the rules that it names, cannot be read.
    """
    entries = read_toml(path, what="study")
    with located(str(path)):
        given = fields.table(without_version(entries), ("variant", "a", "b", "rules", "vary"))
        if game is None and names_a_file(given.get("variant")):
            raise InputError(
                f"variant: {shown(given['variant'])} is a program, which a study's file may not run. "
                "If you trust it, add --game with its path."
            )
        if game is None and "variant" not in given:
            games = listed([f'"{variant}"' for variant in all_games()], "or")
            raise InputError(f"variant: it is missing. Begin the file with variant = {games}.")
        if not isinstance(vary := given.get("vary", {}), Mapping):
            raise InputError('vary: it is not a table. Under [vary], write lines such as a.bth = "0..10".')
        a, b, rules = (_source(path.parent, key, given.get(key)) for key in ("a", "b", "rules"))
        return load_duel(game or named_game(given["variant"]), a, b, rules), [*_flat(vary)]


def _source(folder: Path, key: str, given: object) -> Any:
    if given is None or isinstance(given, Mapping):
        return given
    if not isinstance(given, str):
        raise InputError(f"{key}: {shown(given)} is no name, file or table. Give one, and vary it in [vary].")
    # A name may be too long to be a file's.
    with suppress(OSError):
        if (folder / given).is_file():
            return folder / given
    return given


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """The values of nested tables under dotted keys, since TOML reads `a.bth = 1` as a table in a table."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
