"""A noble as a few rows of dice numbers, which a game master can play without a computer. The noble is B.

`noble.paper_noble` does the work, in this order:

- `survey` finds what the unrounded noble plays where, and how much each position matters;
- `situations` sorts the stages by what a game master can see, and `banding` cuts them into the `bands`,
  which are the card's rows;
- `habit_list` turns the style's habits into a list to follow;
- `fitting` finds each row's chances, and `tuning` rounds them to the faces of one of the `dice`;
- `banded` is the agent that plays the result, with `replacement` for a roll that is not allowed.

`touche.app.card` prints it.
"""
