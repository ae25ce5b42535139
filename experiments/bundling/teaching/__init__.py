"""How one bundled network is taught thousands of duels. It knows Flurry and the Duelist by name.

- `lessons` draws positions and their stage games from a duel, given values for what follows.
- `self_play` finds such values from the network's own play, where the solver's are not to be used.
- `descent` is the training loop, and `replies` has the scores that it climbs.
- `lengths` weighs each lesson, `symmetry` uses each game's symmetry, and `soap` is the optimiser.
"""
