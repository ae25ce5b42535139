"""Matrix games, backward induction and best replies."""
