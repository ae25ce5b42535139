"""Finding the rule that stands in a user's way, so that a message can name it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..rules.errors import InputError

if TYPE_CHECKING:
    from ..rules.duel import Duel


class RuleChange(NamedTuple):
    """One rule key, with its value in the duel and another, both as `--rule` takes them."""

    key: str
    present: str
    wanted: str

    @property
    def in_force(self) -> str:
        """The rule as it is, as KEY=VALUE."""
        return f"{self.key}={self.present}"

    @property
    def flag(self) -> str:
        """The flag that makes the change."""
        return f"--rule {self.key}={self.wanted}"


def change_that_allows(duel: "Duel", is_allowed: Callable[["Duel"], bool]) -> RuleChange | None:
    """Find one other option of one rule under which something is possible.

    Args:
        duel: The duel in which it is not possible.
        is_allowed: Says whether it is possible in a changed duel. An InputError counts as no.

    Returns:
        The first such change, in the order in which the game declares its keys, or None.
    """
    texts = duel.rules.texts()
    for name, key in duel.rules.declared.items():
        for option in key.options:
            with suppress(InputError):
                if option != texts[name] and is_allowed(duel.with_rules(**{name: option})):
                    return RuleChange(name, texts[name], option)
    return None


def change_for_hit_points(duel: "Duel") -> RuleChange | None:
    """The change of rule that would let the sheets' hit points end the duel, if there is one."""
    if duel.meter.is_on_sheet:
        return None
    return change_that_allows(duel, lambda changed: changed.meter.is_on_sheet)
