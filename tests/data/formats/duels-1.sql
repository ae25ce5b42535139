-- A database of schema 1, as touche wrote it. Every later version must open it, so it never changes.
PRAGMA application_id = 1416590691;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE duels (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "duels" VALUES(1,'2026-12-25T15:17:39+00:00','{"variant": "duelist", "a": {"name": "Knight", "hp": 12, "ac": 20, "bth": 9, "damage": "1d8+2", "primes": ["str", "wis", "con"], "abilities": {"str": 16, "dex": 12, "con": 14, "int": 9, "wis": 14, "cha": 11}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "b": {"name": "Count", "hp": 12, "ac": 19, "bth": 8, "damage": "1d6+1", "primes": ["dex", "int", "wis"], "abilities": {"str": 10, "dex": 15, "con": 9, "int": 14, "wis": 13, "cha": 16}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "rules": {"hit": "exceed", "hit_needs_pass": false, "naturals": false, "counter_blocks": false, "guess": "confirm", "end": "hp", "touches": 1, "prime_base": 12, "other_base": 18}, "seed": 2, "typed": ["a"], "npc": {"agent": "noble", "options": {"skill": "0", "style": {"name": "fencer", "description": "Cautious and correct: guards first, and attacks only a wounded foe.", "prefers": {"defensive": 4.0, "prime": 2.0}, "second": {"offensive": 6.0, "prime": 2.0}, "habits": [{"when": ["foe-hurt"], "play": "offensive", "chance": 0.75, "tell": "Once the foe is wounded, {name} lifts the point and attacks."}, {"when": ["foe-unhurt"], "play": "defensive", "chance": 0.7, "tell": "Against a fresh foe {name} keeps the weight on the back foot, and defends."}], "guess": "attack", "heeds": 20.0, "says": {"hits": ["{name}''s {move} is straight from the textbook.", "A small, exact {move}, and {name} is back on guard.", "\"Touch\u00e9,\" murmurs {name}."], "misses": ["{name} tries the {move}, and thinks better of it.", "{name} withdraws a pace, to measure the distance again."], "is_hit": ["{name} acknowledges {foe}''s {move} with a stiff nod.", "{name} frowns, and closes that line."], "wins": ["{name} salutes, and wipes the blade."], "loses": ["{name} lowers the point: \"That was correctly done.\""]}, "version": 1, "own_moves": []}}}, "rival": false}');
INSERT INTO "duels" VALUES(2,'2026-12-25T15:17:39+00:00','{"variant": "flurry", "a": {"name": "Garth", "hp": 24, "ac": 15, "bth": 4, "damage": "1d8+2", "primes": ["str", "dex", "con"], "abilities": {"str": 16, "dex": 12, "con": 14, "int": 9, "wis": 10, "cha": 11}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "b": {"name": "Karto", "hp": 18, "ac": 14, "bth": 3, "damage": "1d6+1", "primes": ["dex", "int", "cha"], "abilities": {"str": 10, "dex": 15, "con": 9, "int": 14, "wis": 13, "cha": 16}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "rules": {"fumbles": "each", "ties": "replay", "end": "bouts", "bouts": 9, "damage": "none", "cards": "reusable", "card_bonus": [2, 2, 2]}, "seed": 2, "typed": [], "npc": {"agent": "reader", "options": {}, "notes": {"format": 1, "games": []}}, "rival": true}');
CREATE TABLE events (
        duel INTEGER NOT NULL REFERENCES duels ON DELETE CASCADE, number INTEGER NOT NULL,
        event TEXT NOT NULL, PRIMARY KEY (duel, number));
INSERT INTO "events" VALUES(1,0,'{"kind": "plan", "round": 1, "guess": null, "yes": 9, "no": 9}');
INSERT INTO "events" VALUES(1,1,'{"kind": "adjust", "side": "b", "hp": 9}');
INSERT INTO "events" VALUES(1,2,'{"kind": "choice", "side": "a", "choice": 7}');
INSERT INTO "events" VALUES(1,3,'{"kind": "dice", "side": "a", "faces": [2]}');
INSERT INTO "events" VALUES(1,4,'{"kind": "roll", "round": 1, "side": "b", "purpose": "check", "nth": 0, "faces": [9]}');
INSERT INTO "events" VALUES(1,5,'{"kind": "plan", "round": 2, "guess": null, "yes": 9, "no": 9}');
INSERT INTO "events" VALUES(1,6,'{"kind": "undo"}');
INSERT INTO "events" VALUES(1,7,'{"kind": "dice", "side": "a", "faces": [20]}');
INSERT INTO "events" VALUES(1,8,'{"kind": "dice", "side": "a", "faces": [20]}');
INSERT INTO "events" VALUES(1,9,'{"kind": "guess", "side": "a", "move": 0}');
INSERT INTO "events" VALUES(1,10,'{"kind": "choice", "side": "a", "choice": 0}');
INSERT INTO "events" VALUES(1,11,'{"kind": "dice", "side": "a", "faces": [15]}');
INSERT INTO "events" VALUES(1,12,'{"kind": "roll", "round": 2, "side": "b", "purpose": "check", "nth": 0, "faces": [5]}');
INSERT INTO "events" VALUES(1,13,'{"kind": "dice", "side": "a", "faces": [4]}');
INSERT INTO "events" VALUES(1,14,'{"kind": "dice", "side": "a", "faces": [9]}');
INSERT INTO "events" VALUES(1,15,'{"kind": "dice", "side": "a", "faces": [1]}');
INSERT INTO "events" VALUES(1,16,'{"kind": "spare", "side": "b"}');
INSERT INTO "events" VALUES(2,0,'{"kind": "roll", "round": 1, "side": "a", "purpose": "flurry", "nth": 0, "faces": [1, 3, 1]}');
INSERT INTO "events" VALUES(2,1,'{"kind": "roll", "round": 1, "side": "b", "purpose": "flurry", "nth": 0, "faces": [5, 3, 5]}');
INSERT INTO "events" VALUES(2,2,'{"kind": "plan", "round": 1, "guess": null, "yes": 0, "no": 0}');
INSERT INTO "events" VALUES(2,3,'{"kind": "choice", "side": "a", "choice": 0}');
INSERT INTO "events" VALUES(2,4,'{"kind": "roll", "round": 2, "side": "a", "purpose": "flurry", "nth": 0, "faces": [5, 1, 3]}');
INSERT INTO "events" VALUES(2,5,'{"kind": "roll", "round": 2, "side": "b", "purpose": "flurry", "nth": 0, "faces": [1, 3, 5]}');
INSERT INTO "events" VALUES(2,6,'{"kind": "plan", "round": 2, "guess": null, "yes": 0, "no": 0}');
INSERT INTO "events" VALUES(2,7,'{"kind": "choice", "side": "a", "choice": 0}');
INSERT INTO "events" VALUES(2,8,'{"kind": "roll", "round": 3, "side": "a", "purpose": "flurry", "nth": 0, "faces": [2, 2, 2]}');
INSERT INTO "events" VALUES(2,9,'{"kind": "roll", "round": 3, "side": "b", "purpose": "flurry", "nth": 0, "faces": [2, 3, 2]}');
INSERT INTO "events" VALUES(2,10,'{"kind": "plan", "round": 3, "guess": null, "yes": 0, "no": 0}');
INSERT INTO "events" VALUES(2,11,'{"kind": "choice", "side": "a", "choice": 1}');
INSERT INTO "events" VALUES(2,12,'{"kind": "roll", "round": 4, "side": "a", "purpose": "flurry", "nth": 0, "faces": [6, 2, 2]}');
INSERT INTO "events" VALUES(2,13,'{"kind": "roll", "round": 4, "side": "b", "purpose": "flurry", "nth": 0, "faces": [1, 6, 5]}');
INSERT INTO "events" VALUES(2,14,'{"kind": "plan", "round": 4, "guess": null, "yes": 0, "no": 0}');
CREATE TABLE sightings (
        rival TEXT NOT NULL, player TEXT NOT NULL, duel INTEGER NOT NULL, notes TEXT NOT NULL,
        PRIMARY KEY (rival, player, duel));
INSERT INTO "sightings" VALUES('Karto','Garth',2,'{"format": 1, "games": [{"game": "flurry", "moves": ["strike", "grapple", "deflect"], "rounds": [[0, 0, true, false, true, false, 0.3333], [0, 0, false, false, false, false, 0.3333], [0, 1, true, false, false, false, 0.3333]]}], "duel": {"variant": "flurry", "a": {"name": "Garth", "hp": 24, "ac": 15, "bth": 4, "damage": "1d8+2", "primes": ["str", "dex", "con"], "abilities": {"str": 16, "dex": 12, "con": 14, "int": 9, "wis": 10, "cha": 11}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "b": {"name": "Karto", "hp": 18, "ac": 14, "bth": 3, "damage": "1d6+1", "primes": ["dex", "int", "cha"], "abilities": {"str": 10, "dex": 15, "con": 9, "int": 14, "wis": 13, "cha": 16}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "rules": {"fumbles": "each", "ties": "replay", "end": "bouts", "bouts": 9, "damage": "none", "cards": "reusable", "card_bonus": [2, 2, 2]}}}');
CREATE TABLE tokens (
        token TEXT PRIMARY KEY, duel INTEGER REFERENCES duels ON DELETE CASCADE, seat TEXT NOT NULL);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('duels',2);
COMMIT;
