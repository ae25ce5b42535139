"""How the rules of Duelist are explained."""

from ...rules.guide import Guide


class DuelistGuide(Guide):
    """Those of one duel."""
