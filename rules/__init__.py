"""Dice, characters and the two games. Pure: nothing here reads a file or draws a random number."""
