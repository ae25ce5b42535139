"""A user's own Stable-Baselines3 model as an agent.

`agent` has `from_sb3`. `inputs` works out what the model was shown, `policy` asks it for its chances,
`players` seats it, and `files` reads what Stable-Baselines3 saved.
"""
