"""The three faces: the command line (`cli`), the web page (`web`) and a noble's printed card (`card`).

`remarks` has the sentences about a solved duel, which the first two share. No rule of any game is here.
"""
