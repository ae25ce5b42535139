"""A study as a TOML file: the duel that it starts from, and what it varies."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..rules import fields
from ..rules.duel import Duel
from ..rules.errors import InputError, located
from .files import read_toml
from .loading import load_duel
from .sources import without_version


def read_study(path: Path) -> tuple[Duel, list[tuple[str, object]]]:
    """Files that it names are looked for beside it."""
    entries = read_toml(path, what="study")
    with located(str(path)):
        given = fields.table(without_version(entries), ("variant", "a", "b", "rules", "vary"))
        if "variant" not in given:
            raise InputError('variant: it is missing. Add the line variant = "duelist" or "flurry".')
        if not isinstance(vary := given.get("vary", {}), Mapping):
            raise InputError('vary: it is not a table. Under [vary], write lines such as a.bth = "0..10".')

        def beside(source: Any) -> Any:
            return (
                path.parent / source
                if isinstance(source, str) and (path.parent / source).is_file()
                else source
            )

        return load_duel(given["variant"], *(beside(given.get(key)) for key in ("a", "b", "rules"))), [
            *_flat(vary)
        ]


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(prefix + key, value)]
