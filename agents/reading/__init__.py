"""Agents that read the player: notes of past rounds, forecasts from them, and safe exploitation."""
