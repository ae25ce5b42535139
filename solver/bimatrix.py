"""The name under which the manual imports `find_equilibria`. It is written in `matrix.general_sum`."""

from .matrix.general_sum import find_equilibria

__all__ = ["find_equilibria"]
