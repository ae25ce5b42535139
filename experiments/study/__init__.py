"""Sweeps over sheets and rules, and the search for a house rule that meets an aim.

- What is varied: `axes` reads it from the game's keys, `needs` knows when that is in vain, and `plan` numbers
  the points.
- What is measured: `measures`, with `moves`, `best_replies` and `dead` for the use of each move.
- A sweep: `running` and `cluster` do the work, and `results` keeps it in a folder, or `table` in memory.
- A search: `levers` has the changes that may be made, and `search` tries them.
- Plots: `sweep_charts` and `duel_charts`, from the panels in `drawing`.
"""
