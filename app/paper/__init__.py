"""A released home of `make_card`, which is now in `touche.app.card`."""
