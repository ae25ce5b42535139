"""Making and measuring the bundled networks, which are for Flurry and the Duelist.

`pairs` draws the duels that they are for, and `recipes` makes each network with `teaching`. `measuring` and
`comparing` give the figures of docs/training.md. Run it as `python -m touche.experiments.bundling`.
"""
