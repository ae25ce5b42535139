"""An exact solver, learning environment and NPC opponent for two tabletop duels."""
