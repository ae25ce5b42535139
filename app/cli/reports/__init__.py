"""Results as the commands print them, in text and in JSON."""
