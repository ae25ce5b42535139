"""How the agent `network` is taught thousands of solved duels. It knows Flurry and the Duelist by name.

- `lessons` draws positions and their stage games from a duel, with the solver's values for what follows.
- `descent` is the training loop, and `replies` has the scores that it climbs.
- `lengths` weighs each lesson, and `symmetry` makes three of each in Flurry.
"""
