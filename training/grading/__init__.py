"""Exact grades of a Stable-Baselines3 model: the callback, the export, and the check of wrappers."""
