"""A character, apart from any game."""

from typing import TYPE_CHECKING, Any

MAX_HP = 1000


class Sheet:
    """A name and some values. One sheet can serve several games, each of which reads the keys that it needs.

    Each value is also an attribute, as in `sheet.hp`. Nothing is checked until a game reads the sheet;
    `touche.sheets.load_sheet` gives one that is checked already.

    Args:
        name: The character's name.
        source: Where the sheet was read from, for messages. It plays no part in equality.
        values: The rest, by key. None stands for a value that the sheet does not give.
    """

    name: str
    source: str

    def __init__(self, name: str = "Duelist", *, source: str = "", **values: Any) -> None:
        vars(self).update(values, name=name, source=source)

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError(f"{key} cannot be set. Make a copy with changed().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sheet) and (self.name, self.values) == (other.name, other.values)

    def __hash__(self) -> int:
        # Values that are not checked yet may be lists or tables, which have no hash.
        return hash((self.name, frozenset(self.values)))

    def __repr__(self) -> str:
        values = "".join(f", {key}={value!r}" for key, value in self.values.items())
        return f"Sheet({self.name!r}{values})"

    @property
    def values(self) -> dict[str, Any]:
        """The values that it gives, by key."""
        return {
            key: value
            for key, value in vars(self).items()
            if key not in ("name", "source") and value is not None
        }

    def changed(self, **changes: Any) -> "Sheet":
        """A copy with another name, source or values."""
        return Sheet(**vars(self) | changes)
