"""Making and measuring the bundled networks."""
