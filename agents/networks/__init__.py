"""Neural networks as agents, without torch: their stored form, and the bundled ones."""
