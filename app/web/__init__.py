"""The web page for the table: a FastAPI server over the duel service."""
