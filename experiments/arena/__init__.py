"""Agents against each other (`tournament`), and against a frozen suite of matchups (`suite`).

Both take an agent's floor from `floors`, and roll duels with `sampling` where no exact score can be had.
`meta` ranks a tournament's agents, `charts` draws them, and `entrants` names them.
"""
