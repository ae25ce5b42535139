"""`make_card`, where programs written for the first release import it from."""

from ..card.page import make_card

__all__ = ["make_card"]
