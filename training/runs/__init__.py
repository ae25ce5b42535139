"""One run of `touche train`: its loop, its folder and its checkpoints."""
