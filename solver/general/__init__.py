"""The general method, for any finite duel, in plain NumPy and SciPy. Start here to learn the mathematics.

A duel is a stochastic game (Shapley, 1953). Suppose that v[p] is A's expected score whenever a round begins
at the place p. Each state is then a matrix game, its **stage game**, whose payoff for two choices is the mean
of v after they meet. Perfect play is a v that the stage games' values give back, with the mixes that solve
them.

Nothing is discounted, and endless play is a draw. So there may be many such v, and the right one is known
only by its proof: the best reply to each side's strategy must gain next to nothing.

Read the modules in this order:

    rounds        the stage games from v, and where a round leads
    stage_games   perfect play in one round
    chains        exact scores, when both strategies are fixed
    elimination   how they stay exact when duels are very long
    meeting       the same, from a given start, for strategies that use many choices
    rare          strategies without their rare chances, or with them made commoner
    reply         the best reply to a fixed strategy, by policy iteration
    iteration     perfect play in the whole duel
    method        all this behind the solver's common face

Here a **strategy** is one array, [state, branch, choice], of dense mixes, and **values** are [place].
`rules/odds/graph.py` explains places, layers and endings.
"""
