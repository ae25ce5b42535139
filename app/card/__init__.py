"""The printable card of a noble, whose numbers come from `touche.agents.paper`.

`page.make_card` fills in `card.html` with the `tables` of numbers, the `habit_texts`, the `instructions` and
the game's own guide to its rules. `layout` finds the size of type at which all that fits on one page.
"""
