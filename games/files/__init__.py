"""Designers' own games: running a game's file, and guarding against the slips that a game can make."""
