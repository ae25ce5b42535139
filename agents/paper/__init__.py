"""A noble as a few rows of dice numbers, which a game master can play without a computer."""
