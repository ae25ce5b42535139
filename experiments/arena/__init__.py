"""Agents against each other, and against a frozen suite of matchups."""
