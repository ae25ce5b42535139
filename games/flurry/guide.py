"""How the rules of Flurry are explained."""

from ...rules.guide import Guide


class FlurryGuide(Guide):
    """Those of one duel."""
