"""How good an agent is: its best reply, its floor, its leaks, and its score against another."""
