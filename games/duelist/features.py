"""What a network sees of Duelist."""

from ...rules.features import Features


class DuelistFeatures(Features):
    """Those of one duel."""
