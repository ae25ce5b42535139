"""Measurements made with the floors below: of agents, of rules, and of Touché itself.

- `arena`: agents against each other, and against a frozen suite.
- `study`: sweeps over sheets and rules, and the search for a house rule.
- `notebook`: those two as the public functions `arena`, `suite` and `study`.
- `benchmarks`: speed against the usual tools.
- `findings`, `bundling` and `reading`: the scripts behind the findings, the bundled networks and the card
  reader's figures.
- `soundness` checks the solver on the duels of `random_duels`, and `dial_table` measures a noble's skills.
"""
