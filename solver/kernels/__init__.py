"""The compiled method: backward induction for duels in which lives only fall.

`method.CompiledMethod` is the only name that the rest of the solver uses. Read the modules in this order:

- `model`: the odds, laid out for the kernels;
- `lookahead`: what leaving a cell is worth, given the cells that are already solved;
- `cell`: the best plan against a mix, and the Markov chain among a cell's phases;
- `reply`: the best reply to a strategy, by policy iteration. This is the proof;
- `pool`, `newton` and `patient`: the equilibrium of one cell;
- `induction` and `pipeline`: the equilibrium of all cells, on one core or several;
- `flow`: where two strategies take a duel;
- `payoffs`: whole stage matrices, for what is worked out after a solve.
"""
