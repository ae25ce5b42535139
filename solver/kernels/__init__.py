"""The compiled method: backward induction for duels in which lives only fall.

The rest of the solver uses only `method.CompiledMethod` and `timed.TimedMethod`. Read in this order:

- `model`: the odds, laid out for the kernels;
- `lookahead`: what leaving a cell is worth, given the cells that are already solved;
- `chain` and `cell`: the values of fixed mixes in a cell, and the best plan against a mix;
- `reply` and `passing`: the best reply to a strategy, by policy iteration. This is the proof;
- `split_reply`: the same on two cores;
- `double_oracle`, `newton`, `patient` and `slips`: the equilibrium of one cell;
- `induction` and `pipeline`: the equilibrium of all the cells, on one core or several;
- `flow`: where two strategies take a duel;
- `payoffs`: whole stage matrices, for what is worked out after a solve;
- `timed`: duels that stop after so many rounds, which are solved one round at a time.

Kernels share their arguments' names. `model` and `blows` are the duel, `cell` is the working memory of the
cell in hand, `stake` is the range of its exits' worth, and `draw_worth` is a draw as a centred score.
"""
