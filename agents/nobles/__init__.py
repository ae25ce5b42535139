"""The noble: a style with its habits, blended with strong play by the skill dial."""
