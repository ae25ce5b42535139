"""The three faces: the command line (`cli`), the web page (`web`) and a noble's printed card (`card`).

No rule of any game is here.
"""
