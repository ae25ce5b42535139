"""How a network learns: the algorithms and their settings, the policies, and the average of iterates."""
