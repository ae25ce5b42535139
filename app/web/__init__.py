"""The web page for the table: a FastAPI server over the duel service, and the page's own files in `static`.

The page knows no game. It draws whatever these modules describe:

- `matchup`, `odds` and `explore` answer the forms that come before a duel, and `views` shows one in play.
- `preparing` finds a noble's skill and card before a duel, and `wording` puts messages in the page's words.
- `requests` is what a request may say, and `gm_routes`, `seat_routes` and `routing` are the routes.
- `live` is one duel in play, `hall` holds them all, and `work` runs the solves that they wait for.
- `server` builds the application, and `guard` and `access` decide who may reach it.
- `addresses`, `listening` and `running` put it on a network.
"""
