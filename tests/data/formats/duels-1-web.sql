-- Schema 1 again, with what the first sample lacks: the web's tokens and events, and a table of moves.
PRAGMA application_id = 1416590691;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE duels (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "duels" VALUES(1,'2026-12-25T16:52:13+00:00','{"variant": "duelist", "a": {"name": "Ann", "hp": 5, "ac": 12, "bth": 3, "damage": "1d4", "primes": [], "abilities": {"str": 10, "dex": 10, "con": 10, "int": 10, "wis": 10, "cha": 10}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "b": {"name": "Bo", "hp": 5, "ac": 12, "bth": 3, "damage": "1d4", "primes": [], "abilities": {"str": 10, "dex": 10, "con": 10, "int": 10, "wis": 10, "cha": 10}, "yield_at": 0, "dice": 3, "effort": "1d6"}, "rules": {"hit": "exceed", "hit_needs_pass": false, "naturals": false, "counter_blocks": false, "guess": "confirm", "end": "hp", "touches": 1, "prime_base": 12, "other_base": 18}, "seed": 6147907400792965, "typed": [], "npc": null, "rival": false}');
INSERT INTO "duels" VALUES(2,'2026-12-25T16:52:13+00:00','{"variant": "duelist", "a": {"name": "Zo\u00eb Vane", "hp": 3, "ac": 17, "bth": 6, "damage": "1d6+2", "primes": ["dex", "int", "cha"], "abilities": {"str": 9, "dex": 17, "con": 11, "int": 14, "wis": 8, "cha": 15}, "yield_at": 1, "dice": 2, "effort": "1d4"}, "b": {"name": "Zo\u00eb Vane", "hp": 3, "ac": 17, "bth": 6, "damage": "1d6+2", "primes": ["dex", "int", "cha"], "abilities": {"str": 9, "dex": 17, "con": 11, "int": 14, "wis": 8, "cha": 15}, "yield_at": 1, "dice": 2, "effort": "1d4"}, "rules": {"hit": "meet", "hit_needs_pass": true, "naturals": true, "counter_blocks": true, "guess": "off", "end": "touches", "touches": 2, "prime_base": 11, "other_base": 17, "moves": [{"name": "cut", "ability": "str", "nature": "physical", "stance": "offensive", "counters": []}, {"name": "ward", "ability": "wis", "nature": "mental", "stance": "defensive", "counters": ["cut"]}]}, "seed": 1, "typed": [], "npc": {"agent": "noble", "options": {"skill": "0", "style": {"name": "duke", "description": "Proud of his cut.", "prefers": {"cut": 5.0, "grapple": 3.0}, "second": {"defensive": 0.5}, "habits": [{"when": ["lost", "hurt"], "play": "change", "chance": 0.9, "tell": "Beaten, {name} never trusts the same move twice."}], "guess": "any", "heeds": 2.0, "says": {"hits": ["{name} does not even smile.", "{foe} never saw the {move}."], "loses": ["{name} blames the light."]}, "version": 1, "own_moves": ["cut"]}}}, "rival": false}');
CREATE TABLE events (
        duel INTEGER NOT NULL REFERENCES duels ON DELETE CASCADE, number INTEGER NOT NULL,
        event TEXT NOT NULL, PRIMARY KEY (duel, number));
INSERT INTO "events" VALUES(1,0,'{"kind": "choice", "side": "a", "choice": 1, "turn": "1-0-choice-a-0", "text": "strike/parry"}');
INSERT INTO "events" VALUES(1,1,'{"kind": "choice", "side": "b", "choice": 22, "turn": "1-0-choice-b-0", "text": "thrust/evade"}');
INSERT INTO "events" VALUES(1,2,'{"kind": "roll", "round": 1, "side": "a", "purpose": "check", "nth": 0, "faces": [7]}');
INSERT INTO "events" VALUES(1,3,'{"kind": "roll", "round": 1, "side": "b", "purpose": "check", "nth": 0, "faces": [20]}');
INSERT INTO "events" VALUES(1,4,'{"kind": "roll", "round": 1, "side": "b", "purpose": "damage", "nth": 0, "faces": [4]}');
INSERT INTO "events" VALUES(1,5,'{"kind": "roll", "round": 1, "side": "b", "purpose": "check", "nth": 1, "faces": [14]}');
INSERT INTO "events" VALUES(1,6,'{"kind": "show", "on": true}');
INSERT INTO "events" VALUES(1,7,'{"kind": "yield", "side": "b"}');
INSERT INTO "events" VALUES(2,0,'{"kind": "plan", "round": 1, "guess": null, "yes": 1, "no": 1}');
INSERT INTO "events" VALUES(2,1,'{"kind": "choice", "side": "a", "choice": 1}');
INSERT INTO "events" VALUES(2,2,'{"kind": "roll", "round": 1, "side": "a", "purpose": "check", "nth": 0, "faces": [2]}');
INSERT INTO "events" VALUES(2,3,'{"kind": "roll", "round": 1, "side": "b", "purpose": "check", "nth": 0, "faces": [19]}');
INSERT INTO "events" VALUES(2,4,'{"kind": "roll", "round": 1, "side": "b", "purpose": "check", "nth": 1, "faces": [3]}');
INSERT INTO "events" VALUES(2,5,'{"kind": "plan", "round": 2, "guess": null, "yes": 2, "no": 2}');
CREATE TABLE sightings (
        rival TEXT NOT NULL, player TEXT NOT NULL, duel INTEGER NOT NULL, notes TEXT NOT NULL,
        PRIMARY KEY (rival, player, duel));
CREATE TABLE tokens (
        token TEXT PRIMARY KEY, duel INTEGER REFERENCES duels ON DELETE CASCADE, seat TEXT NOT NULL);
INSERT INTO "tokens" VALUES('sample-token-of-the-gm00',NULL,'gm');
INSERT INTO "tokens" VALUES('key ''a-key''',1,'key');
INSERT INTO "tokens" VALUES('sample-token-of-seat-a00',1,'a');
INSERT INTO "tokens" VALUES('sample-token-of-seat-b00',1,'b');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('duels',2);
COMMIT;
