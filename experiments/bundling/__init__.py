"""Making and measuring the bundled networks, which are for Flurry and the Duelist.

`ordinary` draws the duels that `ppo` is for, and `pairs` the wider range of `network`. `recipes` makes each,
the second with `teaching`. `measuring` and `comparing` give the figures of docs/how-to/training.md. Run it as
`python -m touche.experiments.bundling`.
"""
