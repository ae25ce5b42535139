"""The method `expected`: PPO by self-play, for one network on many duels.

In a pool, what the dice do in a round dwarfs what a choice does. So a choice that was played is judged by
what it could expect, over the dice of that one round and the other seat's mix.

- `pool_env` is the environment, whose observations have the game's odds inputs too.
- `outlooks` has the rules' odds of one round, and `critic` learns what each result of it is worth.
- `advantages` turns those into the advantage of each choice.
- `policy` and `algorithm` are Stable-Baselines3's, with those advantages.
"""
