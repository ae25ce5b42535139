"""Learners compared at equal processor time: `python -m touche.experiments.baselines`.

`protocol` fixes the duels and how a run is timed and graded. `ours`, `plain_ppo` and `nfsp` are the learners,
and `running` takes them in turn. `results` is the file of what was measured, and `report` its table and plot.
"""
