"""The page of findings: do the two proposals work? Every figure and verdict on it is computed here."""
