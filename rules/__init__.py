"""What every game is made of: dice, sheets, keys, the game interface, the round loop and exact odds.

No particular game is here, and nothing here reads or writes a file. Start with `game.py`.
"""
