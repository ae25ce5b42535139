"""The released import path of `make_card`. The card itself is made in `touche.app.card`."""
