"""Sweeps over sheets and rules, and the search for a house rule that meets an aim."""
