"""What a network sees of Flurry."""

from ...rules.features import Features


class FlurryFeatures(Features):
    """Those of one duel."""
