"""Duels that people play, for the terminal and the web page alike.

| Module | Holds |
|---|---|
| `service` | The way in: starting a duel, acting in it and opening it again |
| `events`, `playthrough` | A duel's log of events, and where those events leave it |
| `possibilities` | Whether a duel can be won, and whether it has dice |
| `store`, `log_file`, `imported_npc` | The database, and one duel as a file |
| `npc`, `rivals` | The agent that plays B, and what it remembers from duel to duel |
| `orders`, `typed` | Reading what people type |
| `arc`, `phrasebook`, `rivalry` | The narration's shape, its lines (in `lines/`), and a rival's record |
| `story`, `narration`, `review` | Telling a duel, and looking back on it |
"""
