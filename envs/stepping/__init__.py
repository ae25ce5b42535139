"""The compiled step of a batch of duels, and the arrays that it reads.

`kernel` is the step. `tables` lays out the duels' odds and observations for it, `opponents` supplies the
opponents' plans, and `draws` has the random numbers.
"""
